package arthook.stress;

import arthook.Fault;
import arthook.Probe;
import arthook.Subject;
import arthook.Unsupported;

/** The life of one hook. Tracing and arming run the same cycle, so that hit counts carry over. */
final class Cycle {
    /** The host names a step by its position here. */
    enum Step { INSTALL, FIRST_CALL, CALL, THROW, WARM_CALL, REMOVE }

    static final Observer UNWATCHED = step -> false;

    /** Enough for a framework to change to a fast path. */
    private static final int CALLS_TO_WARM = 1000;

    interface Observer {
        boolean watches(Step step);

        /** These two are called only for a step that it watches. */
        default void starting(Step step) {}

        default void finished(Step step) {}
    }

    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Subject subject;
    private Planned planned;
    private boolean staysHooked;

    private Cycle(Subject subject) {
        this.subject = subject;
    }

    /** False if the framework cannot remove a hook. */
    static boolean run(Subject subject, Observer observer) throws Throwable {
        Cycle cycle = new Cycle(subject);
        for (Step step : Step.values()) {
            if (observer.watches(step)) cycle.warmFor(step);
            cycle.take(step, observer);
        }
        return !cycle.staysHooked;
    }

    /** For a hook that is ready for the step. */
    static void runOnly(Subject subject, Step step, Observer observer) throws Throwable {
        new Cycle(subject).take(step, observer);
    }

    /** Takes the steps before this one. */
    static void runUpTo(Subject subject, Step last) throws Throwable {
        Cycle cycle = new Cycle(subject);
        for (int before = 0; before < last.ordinal(); before++) cycle.take(Step.values()[before]);
        cycle.warmFor(last);
    }

    private void warmFor(Step step) throws Throwable {
        for (int x = 0; step == Step.WARM_CALL && x < CALLS_TO_WARM; x++) subject.call(x);
    }

    private void take(Step step, Observer observer) throws Throwable {
        boolean isWatched = observer.watches(step);
        Probe.forgetWatched();
        if (isWatched) observer.starting(step);
        take(step);
        if (isWatched) observer.finished(step);
        if (step == Step.REMOVE) subject.call(1004);
    }

    private void take(Step step) throws Throwable {
        if (step == Step.INSTALL) {
            subject.install();
        } else if (step == Step.THROW) {
            callThrowingOriginal();
        } else if (step == Step.REMOVE) {
            remove();
        } else {
            // Not 0, whose right result is also what a broken call tends to give.
            subject.call(1000 + step.ordinal());
        }
    }

    private void callThrowingOriginal() throws Throwable {
        Probe.runInsideOriginal(() -> {
            planned = new Planned();
            throw planned;
        });
        try {
            subject.call(1003);
            if (planned != null) throw Fault.wrongValue("the original's exception was swallowed");
        } catch (Planned arrived) {
            // As it should.
        } finally {
            Probe.runInsideOriginal(null);
        }
    }

    private void remove() throws Throwable {
        try {
            subject.remove();
        } catch (Unsupported cannot) {
            staysHooked = true;
        }
    }
}
