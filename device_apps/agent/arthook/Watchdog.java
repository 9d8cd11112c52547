package arthook;

/** Tells the host that the VM is alive, and ends the run when the scenario stops making progress. */
final class Watchdog extends Thread {
    private static final int BEAT_MS = 500;
    private static volatile boolean progressed;

    private final Event alive = new Event("alive").encoded();
    private final Event stalled = new Event("stalled").encoded();
    private final int stallMs;
    private long sleepersCpuNs = -1;
    private boolean hasAsked;
    private boolean isQuiet;

    Watchdog(int stallMs) {
        super("arthook-watchdog");
        this.stallMs = stallMs;
        setDaemon(true);
    }

    static void progress() {
        progressed = true;
    }

    /**
     * Returns once it sleeps, which it does until {@link #beginBeats}. A framework patches ART as it
     * starts, and a beat at that moment would crash some runs by chance, in whichever scenario.
     */
    synchronized void startQuietly() throws InterruptedException {
        start();
        while (!isQuiet) wait();
    }

    synchronized void beginBeats() {
        isQuiet = false;
        notifyAll();
    }

    @Override
    public void run() {
        String detail;
        try {
            detail = awaitHang();
        } catch (InterruptedException stopped) {
            return;
        }
        // Taking the stacks can itself block on the stuck thread, so the host is told first.
        stalled.send();
        StuckThreads stuck = new StuckThreads();
        Agent.endWithDump(stuck.firstTid(), new Event("end").with("outcome", "hung")
                .with("detail", detail)
                .with("stack", stuck)
                .with("aborts", true));
    }

    /** How long that was without progress. A start that is slower than this may have hung. */
    private synchronized int sleepThroughStart() throws InterruptedException {
        int quietMs = Math.max(stallMs / 2, 1);
        isQuiet = true;
        notifyAll();
        wait(quietMs);
        return isQuiet ? quietMs : 0;
    }

    private String awaitHang() throws InterruptedException {
        // Beats are counted, not timed, so that a device that was asleep does not look hung.
        for (int idleMs = sleepThroughStart(); idleMs < stallMs; idleMs = progressed ? 0 : idleMs + BEAT_MS) {
            progressed = false;
            if (idleMs == 0) hasAsked = false;
            Thread.sleep(BEAT_MS);
            alive.send();
            if (progressed || !Trap.isLoaded()) continue;
            if (Trap.isPausing()) progressed = true;
            else if (isDeadlocked()) return "a deadlock: every thread waits, with no time limit";
        }
        return "no progress for " + stallMs / 1000.0 + " s";
    }

    /** Asking wakes a thread that does have a limit, so that is done once in a stall. */
    private boolean isDeadlocked() {
        long before = sleepersCpuNs;
        sleepersCpuNs = Trap.cpuNanosIfAllSleep();
        if (hasAsked || before < 0 || sleepersCpuNs != before) return false;
        hasAsked = true;
        return Trap.allWaitForEver();
    }
}
