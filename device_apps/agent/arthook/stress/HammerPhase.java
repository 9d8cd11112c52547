package arthook.stress;

import arthook.Context;
import arthook.Event;
import arthook.Heap;
import arthook.Scenario;
import arthook.HookedVictim;

/** Calls through one hook from several threads, against the hammer unless it is switched off. */
public final class HammerPhase implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        String victim = context.list("victims")[0];
        HookedVictim hooked = new HookedVictim(context, victim, Hammer.BALLAST_SLICES);
        hooked.install();
        // A fault on this call is not the hammer's doing.
        hooked.call(1);
        Callers callers = new Callers(hooked, context.number("calls"), context.number("threads"));
        Hammer hammer = context.flag("hammer") ? new Hammer(context, victim, callers) : null;
        if (hammer != null && context.has("least_moves")) hammer.goOnUntil(context.number("least_moves"));
        new Event("calling").send();
        long start = System.nanoTime();
        if (hammer != null) hammer.start();
        long checksum = callers.run(hammer != null ? hammer::awaitCollection : () -> {});
        context.evidence("call_time_ms", (System.nanoTime() - start) / 1_000_000);
        if (hammer != null) hammer.finish();
        Heap.collectOutsideCalls();
        context.evidence("checksum", checksum);
    }
}
