package arthook.engine;

import arthook.Probe;
import arthook.Trap;
import java.util.List;

/** Stops this thread at the first of some spots that it comes to, and knows which that was. */
final class ArmedSpots implements Probe.Listener {
    private final Spot[] spots;
    private final int[] hits;
    private final boolean usesTrap;
    private Runnable atJavaSite;
    private Spot cameTo;
    private int site;
    private boolean isDisarmed;

    ArmedSpots(List<Spot> wanted) {
        spots = wanted.toArray(new Spot[0]);
        hits = new int[spots.length];
        boolean any = false;
        for (Spot spot : spots) any |= spot.pausesNatively;
        usesTrap = any;
    }

    boolean usesTrap() {
        return usesTrap;
    }

    /** In the callback or the original, where a rival that is blocked can be a fault. */
    boolean includesOurs() {
        for (Spot spot : spots) {
            if (spot.sites[0] < 0) return true;
        }
        return false;
    }

    /** The trap library pauses at its own sites by itself. */
    void arm(Runnable atJavaSite) {
        this.atJavaSite = atJavaSite;
        Probe.listen(this);
        for (int at = 0; at < spots.length; at++) {
            if (!spots[at].pausesNatively) continue;
            for (int each : spots[at].sites) Trap.arm(at, each, spots[at].hit);
        }
    }

    /** It waits for a pause that a thread which outlives the step is in. */
    synchronized void disarm() {
        isDisarmed = true;
        if (usesTrap) Trap.disarm();
        Probe.listen(null);
    }

    @Override
    public void reached(int current) {
        for (int at = 0; at < spots.length && cameTo == null; at++) {
            for (int each : spots[at].sites) {
                if (each != current || ++hits[at] != spots[at].hit || cameTo() != null) continue;
                pauseAt(spots[at], current);
            }
        }
    }

    /** Arms each site once more, for a spot that never comes, which sets the breakpoints that are missing. */
    @Override
    public void lookForLibraries() {
        if (!usesTrap || cameTo() != null) return;
        Trap.findLibraries();
        for (Spot spot : spots) {
            if (spot.pausesNatively) Trap.arm(spots.length, spot.sites[0], 0);
        }
    }

    private synchronized void pauseAt(Spot spot, int current) {
        if (isDisarmed) return;
        cameTo = spot;
        site = current;
        if (usesTrap) Trap.disarm();
        atJavaSite.run();
    }

    /** Null if the thread has not paused. */
    Spot cameTo() {
        int inTrap = cameTo == null && usesTrap ? Trap.pausedSpot() : -1;
        return inTrap < 0 ? cameTo : spots[inTrap];
    }

    int site() {
        return cameTo != null ? site : Trap.pausedSite();
    }
}
