package arthook.engine;

import arthook.Heap;
import arthook.Probe;

/** Begins a GC before the step, and keeps it under way until the site after the one that is meant. */
final class MidGcRival implements Rival {
    /** As in results/rivals.py. The name's place here is the checkpoint at which it is held, less one. */
    static final String[] NAMES = {"mid-gc-early", "mid-gc-late"};
    /** Small enough to stay out of the large-object space. */
    private static final int PIECE_BYTES = 8000;
    private static final int PIECES_IN_A_REGION = 33;
    private static final int MAX_PIECES = 2048;
    private static final int RESTARTS_AFTER_A_WAIT = 8;

    private final Round round;
    private final int checkpoint;
    private final boolean isCopying = Heap.alwaysMoves();
    private Effect effect;
    private int restartsLeft;
    private boolean isAtTheSite;

    MidGcRival(Round round, int checkpoint) {
        this.round = round;
        this.checkpoint = checkpoint;
    }

    @Override
    public void beforeStep() {
        begin();
        if (effect != Effect.REFUSED) return;
        // It outlasts a guard that lingers from an earlier step.
        Heap.collectOutsideCalls();
        begin();
        if (effect == Effect.REFUSED) effect = Effect.GUARD_HELD;
    }

    /**
     * After a wait, a user's code gets a new GC as late as can be before it next enters the build. Until
     * then a class that it has just hooked may be in its variables, and from then on in a frame.
     */
    @Override
    public void onTheWay(int site) {
        if (!HeldGc.isHeld()) restartsLeft = RESTARTS_AFTER_A_WAIT;
        else if (!Probe.isUsers(site)) restartsLeft = 0;
        if (Probe.isUsers(site) && restartsLeft-- > 0) beginAgain();
    }

    /** The step may have waited for that GC, and another could have begun since. */
    @Override
    public void act(int actor) {
        if (!HeldGc.isHeld()) beginAgain();
        isAtTheSite = true;
    }

    @Override
    public void atNextSite() {
        if (isAtTheSite && effect == Effect.OVERLAPPED && !HeldGc.isHeld()) effect = Effect.BLOCKED;
        isAtTheSite = false;
        HeldGc.finish();
    }

    /** Before any other call, which could put a stale pointer right. */
    @Override
    public void afterStep() {
        if (isCopying) coverOldAddress();
        Heap.collectOutsideCalls();
    }

    @Override
    public boolean spansTheStep() {
        return true;
    }

    @Override
    public boolean isInvisible() {
        return true;
    }

    @Override
    public Effect effect(boolean wasBlocked, int site) {
        return effect;
    }

    private void beginAgain() {
        if (effect != Effect.OVERLAPPED && effect != Effect.REFUSED) return;
        HeldGc.finish();
        begin();
    }

    private void begin() {
        round.dropBallast();
        effect = HeldGc.begin(round, checkpoint, isCopying);
    }

    /** Else the next GC could copy the class back there, and make a stale pointer good again. */
    private void coverOldAddress() {
        Object[] newest = new Object[1];
        for (int pieces = 0; pieces < MAX_PIECES; pieces++) {
            newest[0] = new byte[PIECE_BYTES];
            if (pieces > PIECES_IN_A_REGION && Heap.addressOf(newest) - HeldGc.oldAddress() > 0) return;
        }
    }
}
