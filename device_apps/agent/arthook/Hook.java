package arthook;

/** An installed hook. */
public interface Hook {
    /**
     * Stops the callback. The same member may be hooked again afterwards.
     *
     * @throws Unsupported if the framework cannot remove a hook
     */
    void remove() throws Throwable;
}
