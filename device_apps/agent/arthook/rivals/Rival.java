package arthook.rivals;

import arthook.stress.Scene;

/** What other threads do while one is paused. Needs a public no-argument constructor. */
public interface Rival {
    /** Runs on a thread of its own, and returns what it saw, as a number. */
    int act(Scene scene, int actor) throws Throwable;

    /** Does beforehand whatever is not part of the race. */
    default void prepare(Scene scene) throws Throwable {}

    /** Each of up to two starts once the one before it is done or blocked. */
    default int actors() {
        return 1;
    }

    /** It can do nothing before ART has suspended the paused thread. */
    default boolean needsSuspension() {
        return false;
    }

    /** Whether a framework may make it wait for a thread that is in the callback or the original. */
    default boolean mayWaitForCallbacks() {
        return true;
    }
}
