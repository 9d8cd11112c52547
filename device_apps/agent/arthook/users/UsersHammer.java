package arthook.users;

import arthook.Context;
import arthook.Heap;
import arthook.Scenario;
import java.util.Collections;
import java.util.concurrent.locks.LockSupport;

/** Runs a user's code with no probes, as often as it repeats, while another thread collects. */
public final class UsersHammer implements Scenario {
    private static final int MAX_ROUNDS = 20;
    private static final long MAX_NS = 2_000_000_000;

    private volatile UsersRound round;
    private volatile boolean isOver;
    private int collections;
    private int moves;

    @Override
    public void run(Context context) throws Throwable {
        UsersWorkload workload = new UsersWorkload(context, context.text("code"));
        Thread hammer = new Thread(this::collectAgainAndAgain, "arthook-hammer");
        long start = System.nanoTime();
        int rounds = 0;
        do {
            round = workload.newRound(Collections.emptySet());
            if (rounds == 0 && context.flag("hammer")) hammer.start();
            round.run(null);
        } while (++rounds < MAX_ROUNDS && workload.repeats() && System.nanoTime() - start < MAX_NS);
        isOver = true;
        hammer.join();
        context.evidence("hammer_rounds", rounds);
        context.evidence("gc_count", collections);
        context.evidence("class_moves", moves);
    }

    private void collectAgainAndAgain() {
        while (!isOver) {
            UsersRound seen = round;
            int before = seen.address();
            if (before != 0) seen.dropBallast();
            long start = System.nanoTime();
            if (Heap.collect()) collections++;
            if (before != 0 && seen.address() != before) moves++;
            // A guarded call waits for a running GC, so the test gets half of the time.
            LockSupport.parkNanos(System.nanoTime() - start);
        }
    }
}
