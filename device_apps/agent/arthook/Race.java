package arthook;

/** Two pieces of a test that could run at once. The test's own assertions judge the result. */
public final class Race {
    /** A lambda that may throw anything. */
    public interface Body extends Runnable {
        void call() throws Throwable;

        @Override
        default void run() {
            try {
                call();
            } catch (Throwable thrown) {
                RaceConductor.<Error>rethrow(thrown);
            }
        }
    }

    private Race() {}

    /** Under arthook, each is paused at every site while the other runs. Elsewhere they run in turn. */
    public static void run(Runnable first, Runnable second) {
        RaceConductor.current.run(first, second);
    }

    public static void run(Body first, Body second) {
        RaceConductor.current.run(first, second);
    }
}
