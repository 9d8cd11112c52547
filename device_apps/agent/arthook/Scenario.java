package arthook;

/**
 * One test, run in a process of its own. Needs a public no-argument constructor.
 *
 * <p>It passes by returning. It fails by throwing, a {@link Fault} if it knows the outcome, and is
 * skipped by throwing {@link Unsupported}.
 */
public interface Scenario {
    void run(Context context) throws Throwable;
}
