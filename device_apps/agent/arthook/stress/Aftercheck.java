package arthook.stress;

import arthook.Heap;

/**
 * The GC that follows a probe's cycle, and finds a leaked guard or a stale root.
 *
 * <p>Under a copying collector the next probe's GC finds those too, so it may stand in. If a process
 * then fails, the host arms the probe before the failure again, alone, to see which is to blame.
 */
final class Aftercheck {
    /** For damage that a framework would mend in its next hook, before that GC came. */
    private static final int MOST_PUT_OFF_IN_A_ROW = 7;

    private final boolean mayPutOff;
    private int putOff;

    Aftercheck(boolean mayPutOff) {
        this.mayPutOff = mayPutOff;
    }

    /** Only where hooked calls have followed the step, and have met what it left. */
    boolean isPutOffAfter(Cycle.Step step) {
        if (!mayPutOff || step.compareTo(Cycle.Step.WARM_CALL) >= 0 || putOff == MOST_PUT_OFF_IN_A_ROW) return false;
        putOff++;
        return true;
    }

    void run() {
        putOff = 0;
        Heap.collectOutsideCalls();
    }

    boolean isOwed() {
        return putOff > 0;
    }
}
