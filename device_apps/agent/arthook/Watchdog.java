package arthook;

/** Tells the host that the VM is alive, and ends the run when the scenario stops making progress. */
final class Watchdog extends Thread {
    private static final int BEAT_MS = 500;
    private static volatile boolean progressed;

    private final Event alive = new Event("alive").encoded();
    private final Event stalled = new Event("stalled").encoded();
    private final int stallMs;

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
        // Beats are counted, not timed, so that a device that was asleep does not look hung.
        for (int idleMs = 0; idleMs < stallMs; idleMs = progressed ? 0 : idleMs + BEAT_MS) {
            progressed = false;
            try {
                Thread.sleep(BEAT_MS);
            } catch (InterruptedException stopped) {
                return;
            }
            alive.send();
        }
        // Taking the stacks can itself block on the stuck thread, so the host is told first.
        stalled.send();
        StuckThreads stuck = new StuckThreads();
        Agent.endWithDump(stuck.firstTid(), new Event("end").with("outcome", "hung")
                .with("detail", "no progress for " + stallMs / 1000.0 + " s")
                .with("stack", stuck)
                .with("aborts", true));
    }
}
