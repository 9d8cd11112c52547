package arthook;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Threads that the framework started. One may do the work of a step, or hold a guard and so refuse a GC. */
public final class Bystanders {
    private static List<Thread> before;
    private static volatile boolean areWatched;

    private Bystanders() {}

    static void noteThoseSoFar() {
        before = everyThread();
    }

    public static boolean exist() {
        return !all().isEmpty();
    }

    /** Those that Java knows. */
    public static List<Thread> all() {
        List<Thread> found = new ArrayList<>();
        for (Thread thread : everyThread()) {
            if (thread == null || before.contains(thread) || thread.getName().startsWith("arthook-")) continue;
            if (!thread.getName().matches(".*Daemon|Jit thread pool.*|Runtime worker.*")) found.add(thread);
        }
        return found;
    }

    /** Their sites count as this thread's do, until {@link #awaitRest}. */
    public static void watch() {
        areWatched = Trap.isLoaded();
        if (areWatched) Trap.watchBystanders();
    }

    /** Call it at the end of a step, as the work that it has handed over is part of it. */
    public static void awaitRest() {
        if (areWatched) Trap.awaitBystanders();
        areWatched = false;
    }

    /** For a thread of ours or of the user's. */
    public static void disownThisThread() {
        if (Trap.isLoaded()) Trap.disown();
    }

    static boolean includeThisThread() {
        return areWatched && Trap.sitesCountHere();
    }

    private static List<Thread> everyThread() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        Thread[] all = new Thread[2 * root.activeCount()];
        root.enumerate(all);
        return Arrays.asList(all);
    }
}
