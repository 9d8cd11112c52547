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

    Watchdog(int stallMs) {
        super("arthook-watchdog");
        this.stallMs = stallMs;
        setDaemon(true);
    }

    static void progress() {
        progressed = true;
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

    private String awaitHang() throws InterruptedException {
        // Beats are counted, not timed, so that a device that was asleep does not look hung.
        for (int idleMs = 0; idleMs < stallMs; idleMs = progressed ? 0 : idleMs + BEAT_MS) {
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
