package arthook.stress;

import arthook.Event;
import arthook.Heap;
import arthook.Probe;
import arthook.Subject;
import arthook.Trap;

/** One GC, at one spot. */
final class Arming implements Cycle.Observer {
    /** Tells a gc() that cannot return on this thread from a hang after it. */
    private static final Event ENDED = new Event("rival-ended").encoded();

    /** The CPU time of the last GC that nothing was in the way of. */
    private static long usualGcNs;
    private static Standby standby;

    private final Subject subject;
    private final Spot spot;
    private final int tries;
    private Pause pause;
    private int outcome = Trap.NOT_REACHED;
    private boolean collected;
    private boolean allMoved;
    private int addressBefore;
    private long gcNs;

    Arming(Subject subject, Spot spot, int tries) {
        this.subject = subject;
        this.spot = spot;
        this.tries = tries;
    }

    Effect run(Aftercheck aftercheck) throws Throwable {
        if (spot.isTraps && usualGcNs == 0) {
            long start = Trap.cpuNanos();
            Heap.collectOutsideCalls();
            usualGcNs = Trap.cpuNanos() - start;
        }
        Cycle.run(subject, this);
        // A rival that never began has done no damage to look for.
        if (outcome == Trap.BLOCKED && addressBefore == 0) return Effect.BLOCKED;
        subject.dropBallast();
        if (effect() != Effect.MOVED || !aftercheck.isPutOffAfter(spot.step)) aftercheck.run();
        return effect();
    }

    /** As {@link #run}, for a Java site in one more call of a warm hook, which stays on. */
    Effect runInNextCall() throws Throwable {
        Cycle.runOnly(subject, spot.step, this);
        if (!collected) Heap.collectOutsideCalls();
        // Before the next GC, which could put the class back, so that damage is blamed on this site.
        subject.call(1005);
        return effect();
    }

    private Effect effect() {
        if (outcome == Trap.NOT_REACHED) return Effect.NOT_REACHED;
        if (outcome == Trap.BLOCKED) return Effect.BLOCKED;
        if (collected) return allMoved ? Effect.MOVED : Effect.UNMOVED;
        return subject.classAddress() != addressBefore ? Effect.REFUSED : Effect.UNMOVED;
    }

    @Override
    public boolean watches(Cycle.Step step) {
        return step == spot.step;
    }

    @Override
    public void starting(Cycle.Step step) {
        if (spot.isTraps) {
            if (standby == null) standby = new Standby();
            pause = Pause.forGc(spot, usualGcNs * tries, standby, this::collectTimed);
            pause.arm();
        } else {
            spot.arm(this::collectHere);
        }
    }

    @Override
    public void finished(Cycle.Step step) {
        if (pause == null) {
            spot.disarm();
        } else {
            outcome = pause.awaitRivals(1);
            if (outcome == Trap.RAN && collected) usualGcNs = gcNs;
        }
    }

    /** At a Java site the thread can do the collecting itself. */
    private void collectHere() {
        Pause.BEGAN.send();
        collect();
        outcome = Trap.RAN;
        ENDED.send();
    }

    private void collect() {
        subject.dropBallast();
        addressBefore = subject.classAddress();
        Probe.noteAddresses();
        collected = Heap.collect(tries);
        allMoved = subject.classAddress() != addressBefore && Probe.haveAllMoved();
    }

    private void collectTimed() {
        long start = Trap.cpuNanos();
        collect();
        gcNs = Trap.cpuNanos() - start;
    }
}
