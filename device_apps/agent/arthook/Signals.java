package arthook;

import java.lang.reflect.Method;

/** Signals this process. By reflection, as the agent is compiled with no Android. */
final class Signals {
    static final int ABORT = 6;
    static final int KILL = 9;

    static final int PID;
    private static final Method SEND;

    static {
        try {
            Class<?> os = Class.forName("android.system.Os");
            SEND = os.getMethod("kill", int.class, int.class);
            PID = (Integer) os.getMethod("getpid").invoke(null);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private Signals() {}

    /** Given a thread's id, Linux prefers that thread. Says whether the signal was sent. */
    static boolean send(int id, int signal) {
        try {
            SEND.invoke(null, id, signal);
            return true;
        } catch (ReflectiveOperationException | OutOfMemoryError refused) {
            return false;
        }
    }
}
