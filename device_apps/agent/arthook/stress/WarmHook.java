package arthook.stress;

import arthook.Context;
import arthook.Heap;
import arthook.Subject;

/** One hook for a row of GCs in warm calls. Warming one for each would cost the square of the sites. */
final class WarmHook {
    private final Context context;
    private Subject subject;

    WarmHook(Context context) {
        this.context = context;
    }

    static boolean serves(Spot spot) {
        return spot.step == Cycle.Step.WARM_CALL && !spot.isTraps;
    }

    /** A probe that proved nothing is tried again on a fresh hook. */
    Effect arm(String victim, Spot spot, int tries, boolean isNeededNext) throws Throwable {
        if (subject == null) {
            subject = new Subject(context, victim, 1);
            Cycle.runUpTo(subject, spot.step);
        }
        Effect effect = new Arming(subject, spot, tries).runInNextCall();
        if (!isNeededNext || effect.provesNothing()) {
            Cycle.runOnly(subject, Cycle.Step.REMOVE, Cycle.UNWATCHED);
            subject = null;
            Heap.collectOutsideCalls();
        }
        return effect;
    }
}
