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

    private final Subject subject;
    private final Spot spot;
    private final int tries;
    private Pause pause;
    private int outcome = Trap.NOT_REACHED;
    private boolean collected;
    private boolean allMoved;
    private int addressBefore;

    Arming(Subject subject, Spot spot, int tries) {
        this.subject = subject;
        this.spot = spot;
        this.tries = tries;
    }

    /** What the probe did, if the process lives to tell. */
    String run() throws Throwable {
        if (spot.isTraps && usualGcNs == 0) timeAGc();
        Cycle.run(subject, this);
        // A rival that never began has done no damage to look for.
        if (outcome == Trap.BLOCKED && addressBefore == 0) return "blocked";
        // This GC finds a leaked guard, and any damage that would be blamed on the next site.
        subject.dropBallast();
        if (spot.isTraps) {
            timeAGc();
        } else {
            Heap.collectOutsideCalls();
        }
        return effect();
    }

    /** As {@link #run}, for a Java site in one more call of a warm hook, which stays on. */
    String runInNextCall() throws Throwable {
        Probe.forgetWatched();
        starting(spot.step);
        subject.call(1004);
        finished(spot.step);
        if (!collected) Heap.collectOutsideCalls();
        // Before the next GC, which could put the class back, so that damage is blamed on this site.
        subject.call(1005);
        return effect();
    }

    private String effect() {
        if (outcome == Trap.NOT_REACHED) return "not-reached";
        if (outcome == Trap.BLOCKED) return "blocked";
        if (collected) return allMoved ? "moved" : "unmoved";
        return subject.classAddress() != addressBefore ? "refused" : "unmoved";
    }

    @Override
    public boolean watches(Cycle.Step step) {
        return step == spot.step;
    }

    @Override
    public void starting(Cycle.Step step) {
        if (spot.isTraps) {
            pause = new Pause(spot, true, usualGcNs * tries, this::collect);
            pause.arm();
        } else {
            spot.arm(this::collectHere);
        }
    }

    @Override
    public void finished(Cycle.Step step) throws InterruptedException {
        if (pause == null) {
            spot.disarm();
        } else {
            outcome = pause.awaitRivals(1);
            pause.close(() -> {});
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

    private static void timeAGc() {
        long start = Trap.cpuNanos();
        Heap.collectOutsideCalls();
        usualGcNs = Trap.cpuNanos() - start;
    }
}
