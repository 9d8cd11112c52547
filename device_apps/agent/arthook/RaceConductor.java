package arthook;

/** How {@link Race} runs its lambdas. It goes into the jar for Gradle, so it needs nothing else of ours. */
public class RaceConductor {
    public static volatile RaceConductor current = new RaceConductor();

    public void run(Runnable first, Runnable second) {
        first.run();
        second.run();
    }

    @SuppressWarnings("unchecked")
    protected static <T extends Throwable> void rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
