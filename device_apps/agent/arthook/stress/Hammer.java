package arthook.stress;

import arthook.Context;
import arthook.Heap;
import arthook.HookedVictim;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Collects over and over while the callers run, and counts the moves of the victim's class. */
public final class Hammer extends Thread {
    public static final int BALLAST_SLICES = 8;
    /** ART logs a line for every GC that is asked for. */
    private static final long MIN_REST_NS = 10_000_000;
    private static final int REFUSALS_BEFORE_PARKING = 2;
    private static final int MAX_GCS_PER_MOVE = 4;
    /** A narrow window shows only where calls fill all the time. It ends once both of these are reached. */
    private static final int FLAT_OUT_GCS = 20;
    private static final int FLAT_OUT_CALLS = 1000;

    private final Context context;
    private final String victim;
    private final Callers callers;
    private final boolean needsFreshBallast = !Heap.alwaysMoves();
    private final Semaphore firstCollection = new Semaphore(0);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile int collections;
    private int refusals;
    private volatile int moves;
    private int movesAtLastLoad;
    private volatile int wantedMoves;
    private volatile int flatOutGcs;

    public Hammer(Context context, String victim, Callers callers) {
        super("arthook-hammer");
        this.context = context;
        this.victim = victim;
        this.callers = callers;
    }

    /** Lets a short run wait until it has seen a GC. */
    public void awaitCollection() {
        firstCollection.acquireUninterruptibly();
    }

    /** Keeps the callers going until the class has moved so often, and then for a stretch with no rest and no garbage. */
    void goOnUntil(int leastMoves) {
        wantedMoves = leastMoves;
        callers.goOnWhile(() -> flatOutGcs < FLAT_OUT_GCS || callers.flatOutCalls() < FLAT_OUT_CALLS);
    }

    /** Stops, and reports what it did as evidence. */
    public void finish() throws InterruptedException {
        stopped.countDown();
        join();
        context.evidence("gc_count", collections);
        context.evidence("gcs_refused", refusals);
        context.evidence("class_moves", moves);
        if (wantedMoves == 0) return;
        context.evidence("flat_out_gcs", flatOutGcs);
        context.evidence("flat_out_calls", callers.flatOutCalls());
    }

    @Override
    public void run() {
        try {
            long restNs;
            do {
                long start = System.nanoTime();
                boolean isFlatOut = wantedMoves > 0 && !callers.oweCalls() && !lacksMoves();
                if (isFlatOut) callers.goFlatOut();
                collectOnce();
                // A guarded call waits for a running GC, so calls that are owed get half of the time.
                restNs = Math.max(MIN_REST_NS, callers.oweCalls() ? System.nanoTime() - start : 0);
                if (isFlatOut && ++flatOutGcs < FLAT_OUT_GCS) restNs = 0;
            } while (!stopped.await(restNs, TimeUnit.NANOSECONDS));
        } catch (Throwable thrown) {
            getUncaughtExceptionHandler().uncaughtException(this, thrown);
        }
    }

    /** False too once it is plain that they will not come. */
    private boolean lacksMoves() {
        return moves < wantedMoves && collections < MAX_GCS_PER_MOVE * wantedMoves;
    }

    private void collectOnce() throws Throwable {
        if (needsFreshBallast && !callers.hooked().hasBallast() && moves > movesAtLastLoad) reload();
        HookedVictim hooked = callers.hooked();
        int before = hooked.classAddress();
        hooked.dropBallast();
        if (!collectAmidCalls()) {
            callers.park();
            Heap.collectOutsideCalls();
            callers.resume();
        }
        if (hooked.classAddress() != before) moves++;
        if (collections++ == 0) firstCollection.release();
    }

    private boolean collectAmidCalls() {
        for (int tries = 0; tries < REFUSALS_BEFORE_PARKING; tries++) {
            if (Heap.collect()) return true;
            refusals++;
        }
        return false;
    }

    /** Ballast is finite, and only what is loaded after it can slide. */
    private void reload() throws Throwable {
        callers.park();
        HookedVictim next = new HookedVictim(context, victim, BALLAST_SLICES);
        next.install();
        next.call(1);
        callers.switchTo(next);
        movesAtLastLoad = moves;
        callers.resume();
    }
}
