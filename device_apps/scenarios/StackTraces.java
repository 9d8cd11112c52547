package arthook.scenarios;

import arthook.Context;
import arthook.Fault;
import arthook.Heap;
import arthook.Probe;
import arthook.Scenario;
import arthook.HookedVictim;
import java.util.Arrays;

/** A stack trace holds raw ArtMethods until it is read, so a backup in it outlives any guard. */
public final class StackTraces implements Scenario {
    private final Throwable[] twins = new Throwable[2];
    private StackTraceElement[] readAtOnce;

    @Override
    public void run(Context context) throws Throwable {
        HookedVictim hooked = new HookedVictim(context, context.list("victims")[0], 1);
        hooked.install();
        Probe.runInsideOriginal(() -> {
            for (int i = 0; i < twins.length; i++) twins[i] = new Throwable();
            readAtOnce = twins[0].getStackTrace();
        });
        hooked.call(1);
        if (readAtOnce == null) throw Fault.inconclusive("the original never reached its probe");

        int before = hooked.classAddress();
        hooked.dropBallast();
        Heap.collectOutsideCalls();
        if (hooked.classAddress() == before) throw Fault.inconclusive("the victim's class did not move");

        StackTraceElement[] readLater = twins[1].getStackTrace();
        if (!Arrays.equals(readAtOnce, readLater)) {
            throw Fault.wrongValue("after a GC the stack trace reads " + Arrays.toString(readLater));
        }
        context.evidence("class_moves", 1);
        context.evidence("frames", readLater.length);
    }
}
