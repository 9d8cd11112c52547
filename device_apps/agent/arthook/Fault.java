package arthook;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Ends a scenario or one of its cases with a named outcome. */
public final class Fault extends Error {
    private static final long serialVersionUID = 1;

    private final String outcome;

    private Fault(String outcome, String detail, Throwable cause) {
        super(detail, cause);
        this.outcome = outcome;
    }

    public static Fault wrongValue(String detail) {
        return new Fault("wrong-value", detail, null);
    }

    public static Fault hookMissed(String detail) {
        return new Fault("hook-missed", detail, null);
    }

    public static Fault leakedGuard(String detail) {
        return new Fault("leaked-guard", detail, null);
    }

    public static Fault leaked(String detail) {
        return new Fault("leaked", detail, null);
    }

    public static Fault blocksCallers(String detail) {
        return new Fault("blocks-callers", detail, null);
    }

    /** Nothing went wrong, but the provocation did not take, so surviving proves nothing. */
    public static Fault inconclusive(String detail) {
        return new Fault("inconclusive", detail, null);
    }

    /** What a user's code threw is shown as it is, unless it came of a fault that has an outcome. */
    public static Fault thrownBy(String preface, Throwable thrown) {
        Throwable root = rootOf(thrown);
        if (root instanceof Fault) return (Fault) root;
        if (root instanceof OutOfMemoryError) return new Fault("out-of-memory", root.toString(), null);
        return new Fault("threw", preface + thrown, thrown);
    }

    static Fault failedToStart(Throwable cause) {
        return new Fault("failed-to-start", rootOf(cause).toString(), cause);
    }

    /** Grades anything thrown, however deep reflection or a framework has wrapped it. */
    public static Event describe(String eventName, Throwable thrown) {
        Event event = new Event(eventName).with("thread", Thread.currentThread().getName());
        Throwable root = rootOf(thrown);
        if (root instanceof Unsupported) {
            return event.with("outcome", "skipped").with("detail", root.getMessage());
        }
        if (root instanceof Fault) {
            event.with("outcome", ((Fault) root).outcome).with("detail", root.getMessage());
            if (((Fault) root).outcome.equals("threw")) event.with("exception", root.getCause().getClass().getName());
            return root.getCause() == null ? event : event.with("stack", stackOf(root.getCause()));
        }
        if (root instanceof OutOfMemoryError) {
            // No stack: it holds the backup, whose class the GCs since then have moved, and reading
            // it would turn this outcome into a crash.
            return event.with("outcome", "out-of-memory").with("detail", root.toString());
        }
        return event.with("outcome", "threw")
                .with("detail", root.toString())
                .with("exception", root.getClass().getName())
                .with("stack", stackOf(thrown));
    }

    private static Throwable rootOf(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; root.getCause() != null && !isGraded(root) && depth < 16; depth++) {
            root = root.getCause();
        }
        return root;
    }

    private static boolean isGraded(Throwable thrown) {
        return thrown instanceof Fault || thrown instanceof Unsupported;
    }

    private static String stackOf(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
