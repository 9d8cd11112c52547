package arthook;

/** What runs in place of the original method. */
public interface Replacement {
    /**
     * The caller must get what this returns or throws.
     *
     * @param receiver null for a static method
     * @param arguments boxed, without the receiver
     */
    Object call(Object receiver, Object[] arguments) throws Throwable;
}
