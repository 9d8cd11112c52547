package arthook.engine;

import arthook.Bystanders;
import arthook.Heap;

/** Collects once, as a second GC could put the objects back. */
final class GcRival implements Rival {
    static final String NAME = "gc";
    /** A thread of the framework's may hold a guard for a moment. */
    private static final int TRIES_BESIDE_BYSTANDERS = 8;

    /** Refusals come in rows, and only they need the GC before the step. */
    private static boolean lastWasRefused;

    private final Round round;
    private final int tries = Bystanders.exist() ? TRIES_BESIDE_BYSTANDERS : 1;
    private final boolean collectsBeforeStep;
    private int addressBefore;
    private boolean collected;
    private boolean allMoved;

    GcRival(Round round, boolean hasOneTry) {
        this.round = round;
        collectsBeforeStep = lastWasRefused || hasOneTry;
    }

    /** It outlasts a guard that lingers from an earlier step, so any that is met later is this step's. */
    @Override
    public void beforeStep() {
        if (collectsBeforeStep) Heap.collectOutsideCalls();
    }

    @Override
    public void act(int actor) {
        round.dropBallast();
        addressBefore = round.address();
        round.noteAddresses();
        collected = Heap.collect(tries);
        allMoved = round.haveAllMoved() && round.address() != addressBefore;
    }

    @Override
    public boolean needsSuspension() {
        return true;
    }

    @Override
    public boolean isInvisible() {
        return true;
    }

    @Override
    public Effect effect(boolean wasBlocked, int site) {
        if (wasBlocked) return Effect.BLOCKED;
        lastWasRefused = !collected;
        if (collected) return allMoved ? Effect.MOVED : Effect.UNMOVED;
        if (!collectsBeforeStep) return Effect.GUARD_HELD;
        return round.address() != addressBefore ? Effect.REFUSED : Effect.UNMOVED;
    }
}
