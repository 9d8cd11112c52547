package android.os;

import android.system.ErrnoException;
import android.system.Os;
import android.system.OsConstants;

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

    /** The lab runs every thread at one priority. */
    public static void setThreadPriority(int priority) {}

    public static void setThreadPriority(int tid, int priority) {}

    public static void killProcess(int pid) {
        sendSignal(pid, OsConstants.SIGKILL);
    }

    public static void sendSignal(int pid, int signal) {
        try {
            if (pid > 0) Os.kill(pid, signal);
        } catch (ErrnoException ignored) {
            // As Android does.
        }
    }
}
