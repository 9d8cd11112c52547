package arthook.stress;

import arthook.Context;
import arthook.Event;
import arthook.Fault;
import arthook.Heap;
import arthook.Probe;
import arthook.Promise;
import arthook.Scenario;
import arthook.Subject;
import arthook.Trap;
import arthook.Unsupported;
import java.util.Arrays;

/** Lists the sites that each step of a cycle reaches, in order, with none armed. */
public final class Tracer implements Scenario, Cycle.Observer, Probe.Listener {
    /** The second shows which sites a process reaches only once, and the third which vary. */
    private static final int ROUNDS = 3;
    /** Bounds the trace of a long loop. */
    private static final int MOST_HITS_PER_SITE = 64;
    private static final int MOST_NATIVE_HITS = 1 << 18;

    // Allocated ahead: a listener that allocated could start a GC inside a window.
    private int[] hits;
    private int[] trace;
    private Event[] announcements;
    private int length;
    private Subject subject;
    private boolean hasFields;
    private boolean hasBreakpoints;
    private int round;

    @Override
    public void run(Context context) throws Throwable {
        int sites = context.number("sites") + Probe.AGENT_SITES;
        hits = new int[sites];
        trace = new int[sites * MOST_HITS_PER_SITE + (context.has("libraries") ? MOST_NATIVE_HITS : 0)];
        announcements = new Event[sites];
        for (String id : context.list("gc_sites")) {
            int site = Integer.parseInt(id);
            announcements[site + Probe.AGENT_SITES] = new Event("own-gc").with("site", site).encoded();
        }
        hasFields = context.flag("fields");
        hasBreakpoints = context.has("libraries") && allowsBreakpoints(() -> Trap.loadSites(context));
        if (context.disclaims(Promise.UNHOOKS_DURING_A_CALL)) new Event("unhooks-only-between-calls").send();
        if (context.disclaims(Promise.HOOKS_ATOMICALLY)) new Event("hooks-not-atomically").send();
        Heap.makeRoom();
        String[] victims = context.list("victims");
        for (int victim = 0; victim < victims.length; victim++) {
            try {
                for (int left = victim == 0 ? 0 : context.number("hooks_between"); left > 0; left--) {
                    Cycle.run(new Subject(context, victims[victim], 0), Cycle.UNWATCHED);
                }
                for (round = 0; round < ROUNDS; round++) {
                    new Event("cycle").with("victim", victim).with("round", round).send();
                    hasBreakpoints = hasBreakpoints && allowsBreakpoints(Trap::findLibraries);
                    subject = new Subject(context, victims[victim], 1);
                    if (!Cycle.run(subject, this)) new Event("stays-hooked").send();
                    subject.dropBallast();
                    Heap.collectOutsideCalls();
                }
            } catch (Unsupported refused) {
                stop();
                new Event("unsupported").with("detail", refused.getMessage()).send();
            }
        }
    }

    @Override
    public boolean watches(Cycle.Step step) {
        return true;
    }

    @Override
    public void starting(Cycle.Step step) {
        Arrays.fill(hits, 0);
        length = 0;
        Probe.listen(this);
        if (!usesTrap()) return;
        Trap.watch();
        // Not for the first hook, in which a framework may still be setting up its own signal handlers.
        Trap.trace(hits.length, hasBreakpoints && round > 0);
    }

    @Override
    public void reached(int site) {
        takeNoted();
        int index = site + Probe.AGENT_SITES;
        if (hits[index]++ < MOST_HITS_PER_SITE) note(site);
        if (announcements[index] != null) {
            // The build is about to call gc() itself, and gets the same ballast as our probes.
            subject.dropBallast();
            announcements[index].send();
        }
    }

    @Override
    public void finished(Cycle.Step step) {
        stop();
        takeNoted();
        if (length > trace.length) throw Fault.inconclusive("one step reaches too many native sites; use --skip");
        new Event("trace").with("step", step.ordinal()).with("sites", Arrays.copyOf(trace, length)).send();
    }

    private boolean usesTrap() {
        return hasFields || hasBreakpoints;
    }

    private void stop() {
        if (usesTrap()) Trap.disarm();
        Probe.listen(null);
    }

    private void takeNoted() {
        for (int site; usesTrap() && (site = Trap.nextNoted()) >= 0; ) note(site);
    }

    private void note(int site) {
        if (length++ < trace.length) trace[length - 1] = site;
    }

    private static boolean allowsBreakpoints(Pause.Action need) throws Throwable {
        try {
            need.run();
            return true;
        } catch (Unsupported cannot) {
            new Event("no-breakpoints").with("detail", cannot.getMessage()).send();
            return false;
        }
    }
}
