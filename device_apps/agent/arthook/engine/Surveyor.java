package arthook.engine;

import arthook.Bystanders;
import arthook.Context;
import arthook.Event;
import arthook.Fault;
import arthook.GeneratedCode;
import arthook.Probe;
import arthook.Trap;
import arthook.Unsupported;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Carries out survey orders: lists the sites that each step reaches, in order, with no rival. */
final class Surveyor implements Round.Steps, Probe.Listener {
    /** Bounds the trace of a long loop. As in trap.h. */
    private static final int MAX_HITS_PER_SITE = 64;
    private static final int MAX_NATIVE_HITS = 1 << 20;
    private static final int MAX_GENERATED_HITS = 1 << 16;

    private final Context context;
    private final Workload[] workloads;
    private final boolean[] isUnsupported;
    private final List<String> steps = new ArrayList<>();
    // Allocated ahead: a listener that allocated could start a GC inside a window.
    private final int[] hits;
    private final int[] trace;
    // The sites that Probe reported, and for each how many the trap library had noted before it.
    private final int[] probed;
    private final int[] notedBefore;
    // Read with no native call. A build can hook what ART runs for one, and would then have hits
    // in the survey that it has in no race.
    private final ByteBuffer notedCount = ByteBuffer.allocateDirect(4);
    private final byte[] countBytes = notedCount.array();
    private final int countAt = notedCount.arrayOffset();
    private final boolean[] callsGc;
    private Event ownGc;
    private int stepNumber;
    private int length;
    private int probedCount;
    private boolean hasBreakpoints;
    private final boolean usesTrap;
    private SurveyOrder order;
    private Round round;

    Surveyor(Context context, Workload[] workloads) {
        this.context = context;
        this.workloads = workloads;
        isUnsupported = new boolean[workloads.length];
        hits = new int[context.number("sites") + Probe.AGENT_SITES];
        probed = new int[hits.length * MAX_HITS_PER_SITE];
        notedBefore = new int[probed.length];
        trace = new int[probed.length + (context.has("libraries") ? MAX_NATIVE_HITS : MAX_GENERATED_HITS)];
        callsGc = new boolean[hits.length];
        for (String id : context.list("gc_sites")) callsGc[Integer.parseInt(id) + Probe.AGENT_SITES] = true;
        hasBreakpoints = context.has("libraries") && allowsBreakpoints(() -> Trap.loadSites(context));
        usesTrap = hasBreakpoints || context.flag("fields") || GeneratedCode.isWanted();
    }

    void carryOut(SurveyOrder next) throws Throwable {
        order = next;
        for (String number : order.workloads) {
            int workload = Integer.parseInt(number);
            try {
                for (int left = order.rounds; left > 0 && !isUnsupported[workload]; left--) {
                    new Event("round").with("order", order.id).with("workload", workload).send();
                    hasBreakpoints = hasBreakpoints && allowsBreakpoints(Trap::findLibraries);
                    round = workloads[workload].newRound(order.steps);
                    round.run(this);
                }
            } catch (Unsupported refused) {
                stop();
                isUnsupported[workload] = true;
                new Event("unsupported").with("order", order.id).with("reason", refused.getMessage()).send();
            }
        }
    }

    void reportExemptions() {
        for (int workload = 0; workload < workloads.length; workload++) {
            for (String pair : context.list("pairs")) {
                String[] stepAndRival = pair.split("/");
                String reason = workloads[workload].exemption(stepAndRival[0], stepAndRival[1]);
                if (reason == null) continue;
                new Event("exempt").with("workload", workload).with("step", stepAndRival[0])
                        .with("rival", stepAndRival[1]).with("reason", reason).send();
            }
        }
    }

    @Override
    public boolean take(String step, Task body) throws Throwable {
        if (!steps.contains(step)) steps.add(step);
        ownGc = new Event("own-gc").with("order", order.id).with("step", step).withSlots("site");
        Arrays.fill(hits, 0);
        length = probedCount = 0;
        Probe.listen(this);
        stepNumber = steps.indexOf(step);
        if (usesTrap) {
            Trap.watch();
            traceNatively();
        }
        boolean follows = GeneratedCode.isWanted() && order.natives == SurveyOrder.Natives.ALL;
        if (follows) GeneratedCode.follow();
        if (round.watchesBystanders()) Bystanders.watch();
        body.run();
        stop();
        merge();
        if (length > trace.length) throw Fault.inconclusive("one step reaches too many native sites; use --skip");
        if (follows) GeneratedCode.report();
        report(step);
        return true;
    }

    private void report(String step) {
        int[] sites = Arrays.copyOf(trace, length);
        int[] elsewhere = new int[length];
        int count = 0;
        for (int at = 0; at < length; at++) {
            if (sites[at] < 0 || (sites[at] & Probe.ELSEWHERE) == 0) continue;
            sites[at] &= ~Probe.ELSEWHERE;
            elsewhere[count++] = at;
        }
        new Event("traced").with("order", order.id).with("step", step).with("sites", sites)
                .with("elsewhere", Arrays.copyOf(elsewhere, count)).send();
    }

    @Override
    public synchronized void reached(int site) {
        if (hits[site + Probe.AGENT_SITES]++ < MAX_HITS_PER_SITE) {
            int count = 0;
            for (int at = 3; at >= 0; at--) count = count << 8 | countBytes[countAt + at] & 0xff;
            notedBefore[probedCount] = count;
            probed[probedCount++] = Probe.isElsewhere(site) ? site | Probe.ELSEWHERE : site;
        }
        if (callsGc[site + Probe.AGENT_SITES]) {
            // The build is about to call gc() itself, and gets the same ballast as our own GCs.
            round.dropBallast();
            ownGc.set(0, site).send();
        }
    }

    @Override
    public synchronized void lookForLibraries() {
        if (!hasBreakpoints) return;
        hasBreakpoints = allowsBreakpoints(Trap::findLibraries);
        merge();
        traceNatively();
    }

    private void traceNatively() {
        Trap.trace(hits.length, hasBreakpoints ? order.natives.ordinal() : 0, stepNumber, notedCount);
    }

    private void stop() {
        Bystanders.awaitRest();
        if (usesTrap) Trap.disarm();
        Probe.listen(null);
    }

    private synchronized void merge() {
        int taken = 0;
        for (int at = 0; at < probedCount; at++) {
            for (; taken < notedBefore[at]; taken++) note(Trap.nextNoted());
            note(probed[at]);
        }
        for (int site; usesTrap && (site = Trap.nextNoted()) >= 0; ) note(site);
        probedCount = 0;
    }

    private void note(int site) {
        if (length++ < trace.length) trace[length - 1] = site;
    }

    private static boolean allowsBreakpoints(Runnable need) {
        try {
            need.run();
            return true;
        } catch (Unsupported cannot) {
            new Event("no-breakpoints").with("reason", cannot.getMessage()).send();
            return false;
        }
    }
}
