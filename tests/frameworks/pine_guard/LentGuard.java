package arthook.sample;

/** The sample's guard, for another framework to call. */
public final class LentGuard {
    public static void start() {
        Hooks.start();
    }

    public static void hold() {
        CallGuard.GUARD.hold();
    }

    public static void release() {
        CallGuard.GUARD.release();
    }
}
