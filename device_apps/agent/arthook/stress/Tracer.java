package arthook.stress;

import arthook.Context;
import arthook.Event;
import arthook.Heap;
import arthook.Probe;
import arthook.Scenario;
import arthook.Subject;
import java.util.Arrays;

/** Lists the sites that each step of a cycle reaches, in order, with none armed. */
public final class Tracer implements Scenario, Cycle.Observer, Probe.Listener {
    /** The second round shows which sites a process reaches only once. */
    private static final int ROUNDS = 2;
    /** Bounds the trace of a long loop. */
    private static final int MOST_HITS_PER_SITE = 64;

    // Allocated ahead: a listener that allocated could start a GC inside a window.
    private int[] hits;
    private int[] trace;
    private Event[] announcements;
    private int length;
    private Subject subject;

    @Override
    public void run(Context context) throws Throwable {
        int sites = context.number("sites") + Probe.AGENT_SITES;
        hits = new int[sites];
        trace = new int[sites * MOST_HITS_PER_SITE];
        announcements = new Event[sites];
        for (String id : context.list("gc_sites")) {
            int site = Integer.parseInt(id);
            announcements[site + Probe.AGENT_SITES] = new Event("own-gc").with("site", site).encoded();
        }
        Heap.makeRoom();
        String[] victims = context.list("victims");
        for (int victim = 0; victim < victims.length; victim++) {
            for (int round = 0; round < ROUNDS; round++) {
                new Event("cycle").with("victim", victim).with("round", round).send();
                subject = new Subject(context, victims[victim], 1);
                Cycle.run(subject, this);
                subject.dropBallast();
                Heap.collectOutsideCalls();
            }
        }
    }

    @Override
    public Probe.Listener listenerFor(Cycle.Step step) {
        Arrays.fill(hits, 0);
        length = 0;
        return this;
    }

    @Override
    public void reached(int site) {
        int index = site + Probe.AGENT_SITES;
        if (hits[index]++ < MOST_HITS_PER_SITE) trace[length++] = site;
        if (announcements[index] != null) {
            // The build is about to call gc() itself, and gets the same ballast as our probes.
            subject.dropBallast();
            announcements[index].send();
        }
    }

    @Override
    public void finished(Cycle.Step step) {
        new Event("trace").with("step", step.ordinal()).with("sites", Arrays.copyOf(trace, length))
                .send();
    }
}
