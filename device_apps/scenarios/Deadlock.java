package arthook.scenarios;

import arthook.Context;
import arthook.Scenario;
import arthook.HookedVictim;
import arthook.stress.Callers;
import arthook.stress.Hammer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Several callers against the two things that suspend every thread: GCs and stack dumps. */
public final class Deadlock implements Scenario {
    private static final int CALLS = 20_000;
    private static final int THREADS = 4;
    private static final int DUMP_EVERY_MS = 2;

    private final CountDownLatch finished = new CountDownLatch(1);
    private int dumps;

    @Override
    public void run(Context context) throws Throwable {
        String victim = context.list("victims")[0];
        HookedVictim hooked = new HookedVictim(context, victim, Hammer.BALLAST_SLICES);
        hooked.install();
        Callers callers = new Callers(hooked, CALLS, THREADS);
        Hammer hammer = new Hammer(context, victim, callers);
        Thread dumper = new Thread(this::dumpStacks, "arthook-dumper");
        hammer.start();
        dumper.start();
        callers.run(hammer::awaitCollection);
        finished.countDown();
        dumper.join();
        hammer.finish();
        context.evidence("calls", CALLS);
        context.evidence("stack_dumps", dumps);
    }

    private void dumpStacks() {
        try {
            do {
                Thread.getAllStackTraces();
                dumps++;
            } while (!finished.await(DUMP_EVERY_MS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException never) {
            throw new AssertionError(never);
        }
    }
}
