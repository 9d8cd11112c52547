package arthook;

/** What runs around the original method. */
public interface Callback {
    /**
     * Runs first. The original must see any change made to {@code arguments}.
     *
     * @param receiver null for a static method
     * @param arguments boxed, without the receiver
     */
    void before(Object receiver, Object[] arguments);

    /** Runs unless the original threw. The caller must get what this returns. */
    Object after(Object result);
}
