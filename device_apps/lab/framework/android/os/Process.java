package android.os;

import android.system.Os;

public final class Process {
    private Process() {}

    public static int myPid() {
        return Os.getpid();
    }

    public static int myTid() {
        return Os.gettid();
    }

    public static int myUid() {
        return Os.getuid();
    }

    public static boolean is64Bit() {
        return true;
    }
}
