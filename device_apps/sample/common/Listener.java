package arthook.sample;

/** Runs around the original of a hooked method. */
public interface Listener {
    void before(Object receiver, Object[] arguments);

    Object after(Object result);
}
