package arthook.engine;

/** One thing that other threads do while the workload's is paused. */
public interface Rival {
    void act(int actor) throws Throwable;

    /** Each of up to two threads starts once the one before it is done or blocked. */
    default int actors() {
        return 1;
    }

    /** It can do nothing before ART has suspended the paused thread. */
    default boolean needsSuspension() {
        return false;
    }

    /** It runs none of the build's code. So it changes no result, and the paused thread may do its work. */
    default boolean isInvisible() {
        return false;
    }

    /** It is at work from before the step, so a fault anywhere in the step is its doing. */
    default boolean spansTheStep() {
        return false;
    }

    default void beforeStep() {}

    /** For one that spans the step: the thread is at a Java site, and has not paused yet. */
    default void onTheWay(int site) {}

    /** For one that spans the step: the thread has come to the site after its pause, or to the end. */
    default void atNextSite() {}

    default void afterStep() {}

    /** What its pause at this site has shown, once the round has ended well. */
    default Effect effect(boolean wasBlocked, int site) {
        return wasBlocked ? Effect.BLOCKED : Effect.SURVIVED;
    }
}
