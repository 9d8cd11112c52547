package arthook;

import java.util.Arrays;
import java.util.List;

/** Threads that the framework started. One may hold a guard for a moment, and so refuse a GC. */
public final class Bystanders {
    private static List<Thread> before;

    private Bystanders() {}

    static void noteThoseSoFar() {
        before = everyThread();
    }

    public static boolean exist() {
        for (Thread thread : everyThread()) {
            if (thread == null || before.contains(thread) || thread.getName().startsWith("arthook-")) continue;
            if (!thread.getName().matches(".*Daemon|Jit thread pool.*|Runtime worker.*")) return true;
        }
        return false;
    }

    private static List<Thread> everyThread() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        Thread[] all = new Thread[2 * root.activeCount()];
        root.enumerate(all);
        return Arrays.asList(all);
    }
}
