package android.os;

import dalvik.system.VMDebug;

public final class Debug {
    private Debug() {}

    public static boolean isDebuggerConnected() { return VMDebug.isDebuggerConnected(); }
    public static boolean waitingForDebugger() { return false; }
    public static long threadCpuTimeNanos() { return VMDebug.threadCpuTimeNanos(); }
    public static String getRuntimeStat(String name) { return VMDebug.getRuntimeStat(name); }
}
