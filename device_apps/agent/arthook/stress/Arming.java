package arthook.stress;

import arthook.Event;
import arthook.Heap;
import arthook.Probe;
import arthook.Subject;

/** One cycle with one GC, at the nth hit of one site in one step. */
final class Arming implements Cycle.Observer, Probe.Listener {
    // Nothing is allocated between the GC and the build's next instruction: a new object could
    // take over the class's old address and change how a stale pointer fails.
    private static final Event COLLECTING = new Event("collecting").encoded();
    private static final Event COLLECTED = new Event("collected").encoded();

    private final Subject subject;
    private final Cycle.Step step;
    private final int site;
    private final int tries;
    private int hitsLeft;
    private boolean collected;
    private int addressBefore;
    private int addressAfter;

    Arming(Subject subject, Cycle.Step step, int site, int hit, int tries) {
        this.subject = subject;
        this.step = step;
        this.site = site;
        this.hitsLeft = hit;
        this.tries = tries;
    }

    /** What the probe did, if the process lives to tell. */
    String run() throws Throwable {
        Cycle.run(subject, this);
        // This GC finds a leaked guard, and any damage that would be blamed on the next site.
        subject.dropBallast();
        Heap.collectOutsideCalls();
        if (hitsLeft > 0) return "not-reached";
        if (collected) return addressAfter != addressBefore ? "moved" : "unmoved";
        return subject.classAddress() != addressBefore ? "refused" : "unmoved";
    }

    @Override
    public Probe.Listener listenerFor(Cycle.Step current) {
        return current == step ? this : null;
    }

    @Override
    public void reached(int current) {
        if (current != site || --hitsLeft != 0) return;
        COLLECTING.send();
        subject.dropBallast();
        addressBefore = subject.classAddress();
        collected = Heap.collect(tries);
        addressAfter = subject.classAddress();
        COLLECTED.send();
    }
}
