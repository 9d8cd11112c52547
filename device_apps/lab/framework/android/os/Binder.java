package android.os;

/** What Looper asks of it. No other process ever calls. */
public class Binder {
    public static int getCallingPid() { return Process.myPid(); }
    public static int getCallingUid() { return Process.myUid(); }
    public static long clearCallingIdentity() { return 0; }
    public static void restoreCallingIdentity(long token) {}
    public static void flushPendingCommands() {}
}
