package arthook.engine;

import arthook.GeneratedCode;
import arthook.Probe;
import arthook.Trap;
import java.util.List;

/** Stops the step at the first of some spots that it comes to, and knows which that was. */
final class ArmedSpots implements Probe.Listener {
    private final Spot[] spots;
    private final int[] hits;
    private final boolean usesTrap;
    private Runnable atJavaSite;
    private Runnable atNextSite;
    private Rival rival;
    private Thread paused;
    private volatile Spot cameTo;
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

    Spot first() {
        return spots[0];
    }

    /** The trap library pauses at its own sites by itself. {@code atNextSite} follows a pause at any other. */
    void arm(Rival rival, Runnable atJavaSite, Runnable atNextSite) {
        this.rival = rival;
        this.atJavaSite = atJavaSite;
        this.atNextSite = atNextSite;
        boolean isAnyGenerated = false;
        Probe.listen(this);
        for (int at = 0; at < spots.length; at++) {
            if (!spots[at].pausesNatively) continue;
            int mark = spots[at].isElsewhere ? Probe.ELSEWHERE : 0;
            for (int each : spots[at].sites) Trap.arm(at, each | mark, spots[at].hit);
            isAnyGenerated |= spots[at].sites[0] >= GeneratedCode.FIRST_ID;
        }
        if (isAnyGenerated) GeneratedCode.follow();
    }

    /** It waits for a pause that a thread which outlives the step is in. */
    synchronized void disarm() {
        isDisarmed = true;
        if (usesTrap) Trap.disarm();
        Probe.listen(null);
    }

    @Override
    public void reached(int current) {
        if (cameTo == null) {
            count(current);
        } else if (paused == Thread.currentThread()) {
            comeToNextSite();
        }
    }

    private synchronized void comeToNextSite() {
        paused = null;
        if (!isDisarmed) atNextSite.run();
    }

    private synchronized void count(int current) {
        if (!isDisarmed) rival.onTheWay(current);
        for (int at = 0; at < spots.length && cameTo == null; at++) {
            if (spots[at].isElsewhere != Probe.isElsewhere(current)) continue;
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

    private void pauseAt(Spot spot, int current) {
        if (isDisarmed) return;
        cameTo = spot;
        site = current;
        if (usesTrap) Trap.disarm();
        atJavaSite.run();
        paused = Thread.currentThread();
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
