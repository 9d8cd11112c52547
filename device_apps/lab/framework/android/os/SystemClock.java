package android.os;

/** The lab never sleeps as a phone does, so its two clocks are one. */
public final class SystemClock {
    private SystemClock() {}

    public static long elapsedRealtimeNanos() { return System.nanoTime(); }
    public static long elapsedRealtime() { return System.nanoTime() / 1_000_000; }
    public static long uptimeNanos() { return elapsedRealtimeNanos(); }
    public static long uptimeMillis() { return elapsedRealtime(); }
    public static long currentThreadTimeMillis() { return dalvik.system.VMDebug.threadCpuTimeNanos() / 1_000_000; }

    public static void sleep(long milliseconds) {
        boolean interrupted = false;
        for (long end = uptimeMillis() + milliseconds, left = milliseconds; left > 0; left = end - uptimeMillis()) {
            try {
                Thread.sleep(left);
            } catch (InterruptedException later) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
