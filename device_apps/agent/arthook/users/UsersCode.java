package arthook.users;

/** A user's test or main. Needs a public constructor that takes a Context. */
public interface UsersCode {
    String className();

    /**
     * Throws if it fails.
     *
     * @param begin to be run once whatever only prepares for this test is over
     */
    void run(Class<?> type, Runnable begin) throws Throwable;
}
