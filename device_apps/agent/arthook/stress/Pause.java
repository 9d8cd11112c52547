package arthook.stress;

import arthook.Event;
import arthook.Trap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** Threads that wait for this one to be paused at a spot, and then act. */
final class Pause {
    static final String RIVAL_THREAD = "arthook-rival";
    // Sending it allocates nothing: a new object could take over the class's old address and
    // change how a stale pointer fails.
    static final Event BEGAN = new Event("rival-began").encoded();

    /** A rival that uses this much more CPU than it does with nothing in its way is spinning. */
    private static final int SPIN_FACTOR = 10;
    private static final long LEAST_SPIN_NS = 30_000_000;
    private static final int QUIET_LOOKS = 3;
    /** Where being blocked is a fault, all the limits are so many times wider. */
    private static final int CAUTION = 50;

    interface Action {
        void run() throws Throwable;
    }

    private final Spot spot;
    private final List<Thread> threads = new ArrayList<>();
    private final Semaphore ready = new Semaphore(0);
    private final Semaphore settled = new Semaphore(0);
    private final long budgetNs;
    private volatile Action afterwards;

    private Pause(Spot spot, int rivals, boolean needsSuspension, long usualNs) {
        this.spot = spot;
        int caution = spot.isInCallbackOrOriginal() ? CAUTION : 1;
        budgetNs = (SPIN_FACTOR * usualNs + LEAST_SPIN_NS) * caution;
        Trap.watch();
        Trap.expectRivals(rivals, needsSuspension, QUIET_LOOKS * caution, usualNs);
    }

    /** {@code usualNs} is the CPU time of the slowest action when nothing is in its way. */
    static Pause onNewThreads(Spot spot, boolean needsSuspension, long usualNs, Action... actions) {
        Pause pause = new Pause(spot, actions.length, needsSuspension, usualNs);
        for (int i = 0; i < actions.length; i++) {
            int number = i;
            pause.start(RIVAL_THREAD, () -> {
                pause.serve(number, actions[number]);
                pause.settled.acquire();
                pause.afterwards.run();
            });
        }
        pause.ready.acquireUninterruptibly(actions.length);
        if (actions.length > 1) pause.start("arthook-referee", Trap::referee);
        return pause;
    }

    /** It needs no closing. */
    static Pause forGc(Spot spot, long usualNs, Executor thread, Action collect) {
        Pause pause = new Pause(spot, 1, true, usualNs);
        thread.execute(reporting(() -> pause.serve(0, collect)));
        pause.ready.acquireUninterruptibly();
        return pause;
    }

    void arm() {
        spot.arm(Trap::pause);
    }

    /** Call it once the step is over. It waits for a rival that was blocked, and says what came of it. */
    int awaitRivals(int count) {
        spot.disarm();
        int outcome = Trap.dismissRivals();
        ready.acquireUninterruptibly(count);
        return outcome;
    }

    /** Has each rival's thread run {@code last}, and ends it. */
    void close(Action last) throws InterruptedException {
        afterwards = last;
        settled.release(threads.size());
        for (Thread thread : threads) thread.join();
    }

    private void serve(int number, Action action) throws Throwable {
        Trap.enlist(number, budgetNs);
        ready.release();
        Trap.awaitTurn(number);
        if (Trap.begin(number)) {
            BEGAN.send();
            Trap.advance(number, Trap.ACTING);
            action.run();
            Trap.advance(number, Trap.DONE);
        }
        // In native code, where it allocates nothing while the paused thread goes on.
        Trap.awaitStep();
        ready.release();
    }

    private void start(String name, Action body) {
        Thread thread = new Thread(reporting(body), name);
        threads.add(thread);
        thread.start();
    }

    private static Runnable reporting(Action body) {
        return () -> {
            try {
                body.run();
            } catch (Throwable thrown) {
                Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
            }
        };
    }
}
