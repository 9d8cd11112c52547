package arthook.stress;

import arthook.Fault;
import arthook.Probe;
import arthook.Subject;
import arthook.Unsupported;

/** The life of one hook. Tracing and arming run the same cycle, so that hit counts carry over. */
final class Cycle {
    /** The host names a step by its position here. */
    enum Step { INSTALL, FIRST_CALL, CALL, THROW, WARM_CALL, REMOVE }

    /** Enough for a framework to change to a fast path. */
    private static final int CALLS_TO_WARM = 1000;

    interface Observer {
        /** Who hears the sites of this step, or null. */
        Probe.Listener listenerFor(Step step);

        default void finished(Step step) {}
    }

    static final Observer UNOBSERVED = step -> null;

    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Subject subject;
    private Planned planned;

    private Cycle(Subject subject) {
        this.subject = subject;
    }

    static void run(Subject subject, Observer observer) throws Throwable {
        Cycle cycle = new Cycle(subject);
        for (Step step : Step.values()) {
            Probe.Listener listener = observer.listenerFor(step);
            if (step == Step.WARM_CALL && listener != null) {
                for (int x = 0; x < CALLS_TO_WARM; x++) subject.call(x);
            }
            Probe.listen(listener);
            try {
                cycle.take(step);
            } finally {
                Probe.listen(null);
            }
            observer.finished(step);
        }
        subject.call(1004);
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
        } catch (Unsupported staysHooked) {
            // Then removal has no sites to arm.
        }
    }
}
