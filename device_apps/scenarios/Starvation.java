package arthook.scenarios;

import arthook.Context;
import arthook.Fault;
import arthook.Probe;
import arthook.Scenario;
import arthook.HookedVictim;

/** The original makes more garbage than the heap holds, so a GC must be able to run inside it. */
public final class Starvation implements Scenario {
    private static final int HEAPS = 3;
    private static final int PIECE_BYTES = 8 * 1024;

    private volatile Object garbage;

    @Override
    public void run(Context context) throws Throwable {
        HookedVictim hooked = new HookedVictim(context, context.list("victims")[0], 0);
        hooked.install();
        hooked.call(1);
        long bytes = HEAPS * Runtime.getRuntime().maxMemory();
        Probe.runInsideOriginal(() -> {
            for (long made = 0; made < bytes; made += PIECE_BYTES) {
                garbage = new byte[PIECE_BYTES];
                context.progress();
            }
        });
        hooked.call(2);
        if (garbage == null) throw Fault.inconclusive("the original never reached its probe");
        context.evidence("garbage_mb", bytes >> 20);
    }
}
