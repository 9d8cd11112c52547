package arthook.stress;

import arthook.Context;
import arthook.Heap;
import arthook.Subject;

/** One hook for a row of GCs in warm calls. Warming one for each would cost the square of the sites. */
final class WarmHook {
    private final Context context;
    private Boolean alwaysMoves;
    private Subject subject;

    WarmHook(Context context) {
        this.context = context;
    }

    /** Mark-compact moves a class only over ballast, which a fresh victim has for one move. */
    boolean serves(Spot spot) {
        if (spot.step != Cycle.Step.WARM_CALL || spot.isTraps) return false;
        if (alwaysMoves == null) alwaysMoves = !Heap.leavesSettledObjects();
        return alwaysMoves;
    }

    /** What the probe did. One that proved nothing is tried again on a fresh hook. */
    String arm(String victim, Spot spot, int tries, boolean isNeededNext) throws Throwable {
        if (subject == null) {
            subject = new Subject(context, victim, 1);
            Cycle.runUpTo(subject, spot.step);
        }
        String effect = new Arming(subject, spot, tries).runInNextCall();
        if (!isNeededNext || Sweeper.provedNothing(effect)) {
            Cycle.finish(subject);
            subject = null;
            Heap.collectOutsideCalls();
        }
        return effect;
    }
}
