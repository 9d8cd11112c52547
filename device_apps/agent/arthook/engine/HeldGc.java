package arthook.engine;

import arthook.Heap;
import arthook.Trap;
import java.util.concurrent.Semaphore;

/**
 * A GC that has begun, and stands still at one of its checkpoints until it is let go.
 *
 * <p>At the first it has seen only roots. At the second it has scanned all that they lead to, but for the
 * watched class under a copying collector: that is loaded at the first checkpoint, and a thread's own
 * loads are scanned only after the next. So the class's methods then still hold its old address, and
 * whatever is copied from them with no barrier will never be put right. That fails for a class which is
 * a root itself, as when one of its methods is running, so a GC begins as early as it can.
 */
final class HeldGc {
    /** What {@link Trap#awaitCheckpoint} gives. */
    private static final int IS_OVER = 0, IS_HELD = 1;
    /** The collector can pass a checkpoint while this thread is still waking from the one before. */
    private static final int MAX_TRIES = 100;
    private static final Object[] LOADED = new Object[1];
    private static final Semaphore ASKED = new Semaphore(0);
    private static final Semaphore ENDED = new Semaphore(0);

    private static volatile boolean hasCollected;
    private static boolean isUnderWay;
    private static int oldAddress;

    private HeldGc() {}

    /** OVERLAPPED if it is held now, and REFUSED if a guard made ART skip it. */
    static Effect begin(Round round, int checkpoint, boolean isCopying) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            oldAddress = round.address();
            Trap.expectGc();
            isUnderWay = true;
            ASKED.release();
            if (reaches(checkpoint, round, isCopying)) {
                Trap.holdGcUnlessAwaited();
                return Effect.OVERLAPPED;
            }
            finish();
            if (!hasCollected) return Effect.REFUSED;
        }
        return Effect.NOT_OVERLAPPED;
    }

    /** Where the class was when the last one began. */
    static int oldAddress() {
        return oldAddress;
    }

    /** False once the step has had to wait for it. */
    static boolean isHeld() {
        return Trap.isGcHeld();
    }

    static void finish() {
        if (!isUnderWay) return;
        Trap.letGcGo();
        ENDED.acquireUninterruptibly();
        isUnderWay = false;
    }

    /** A copying collector's checkpoints count from when objects have begun to move. */
    private static boolean reaches(int checkpoint, Round round, boolean isCopying) {
        int passed = 0;
        for (int seen; (seen = Trap.awaitCheckpoint()) != IS_OVER; ) {
            if (seen != IS_HELD) continue;
            // Any ordinary native call runs the checkpoint.
            Trap.cpuNanos();
            if (passed == 0 && isCopying) {
                if (round.address() != oldAddress) return false;
                if (addressThroughBarrier(round.classHolder()) == oldAddress) continue;
                round.loadHookedClasses();
            }
            if (++passed == checkpoint) return true;
        }
        return false;
    }

    private static int addressThroughBarrier(Object[] holder) {
        LOADED[0] = holder[0];
        int address = Heap.addressOf(LOADED);
        LOADED[0] = null;
        return address;
    }

    /** Before the framework starts, so that nothing which that does can keep it from starting. */
    static void startCollector() {
        Thread collector = new Thread(HeldGc::collectWhenAsked, "arthook-collector");
        collector.setDaemon(true);
        collector.start();
        ENDED.acquireUninterruptibly();
    }

    private static void collectWhenAsked() {
        Trap.disown();
        Trap.enlistCollector();
        while (true) {
            ENDED.release();
            ASKED.acquireUninterruptibly();
            hasCollected = Heap.collect();
            Trap.endOfGc();
        }
    }
}
