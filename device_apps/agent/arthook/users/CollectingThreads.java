package arthook.users;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds back a thread of the user's that calls {@code gc()} while its other threads are at work.
 *
 * <p>Such a GC would hit a window by luck, and the crash would be put down to whichever site was armed.
 */
final class CollectingThreads {
    private static final long LOOK_EVERY_MS = 20;

    private final ThreadGroup group;
    /** A thread may spin until that GC has run, so a round holds them only so long. */
    private final AtomicLong msLeft;
    /** The paused thread seems to wait while it collects for us. */
    volatile boolean isRivalCollecting;

    CollectingThreads(ThreadGroup group, long maxMs) {
        this.group = group;
        msLeft = new AtomicLong(maxMs);
    }

    void awaitRest() {
        // Made once, so that looking fills no heap.
        Thread[] threads = new Thread[2 * group.activeCount()];
        // A thread also stops for a moment at a lock of ART's.
        for (int looksAtRest = 0; looksAtRest < 2 && msLeft.addAndGet(-LOOK_EVERY_MS) > 0; ) {
            LockSupport.parkNanos(LOOK_EVERY_MS * 1_000_000);
            looksAtRest = isRivalCollecting || anotherRuns(threads) ? 0 : looksAtRest + 1;
        }
    }

    private boolean anotherRuns(Thread[] threads) {
        for (int at = group.enumerate(threads) - 1; at >= 0; at--) {
            boolean isOther = threads[at] != Thread.currentThread() && !threads[at].getName().equals("arthook-rival");
            if (isOther && threads[at].getState() == Thread.State.RUNNABLE) return true;
        }
        return false;
    }
}
