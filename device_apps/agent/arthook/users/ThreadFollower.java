package arthook.users;

import arthook.Bystanders;
import arthook.Context;
import arthook.Probe;
import java.util.ArrayList;
import java.util.List;

/**
 * Picks the thread that a step pauses. Any but the test's own is known as {@code SITE:AGE}: where it enters
 * the user's code, and how many threads after the test's it was made. An age of 0 stands for any.
 */
final class ThreadFollower implements Probe.Follower {
    static final String NAME = "arthook-test";
    /** JUnit moves a test that has a timeout to a thread of this name. */
    private static final String OF_A_TIMEOUT = "Time-limited test";
    private static final String OTHER_THREAD = "thread-";

    private final boolean followsOwn;
    private final List<String> entries = new ArrayList<>();
    private final ThreadLocal<Boolean> hasEntered = new ThreadLocal<>();
    /** Of the thread that is still to come, or null. */
    private String wantedEntry;
    private long ownId;
    private volatile boolean hasBegun;

    ThreadFollower(String step, Context context) {
        followsOwn = step.equals("test");
        if (step.startsWith(OTHER_THREAD)) {
            wantedEntry = context.list("thread_entries")[Integer.parseInt(step.substring(OTHER_THREAD.length())) - 1];
        }
    }

    static boolean isOnTheTestsThread() {
        String name = Thread.currentThread().getName();
        return name.equals(NAME) || name.equals(OF_A_TIMEOUT);
    }

    synchronized boolean followsAny() {
        return followsOwn || wantedEntry != null;
    }

    @SuppressWarnings("deprecation")
    synchronized void begin() {
        if (!hasBegun) ownId = Thread.currentThread().getId();
        hasBegun = true;
    }

    synchronized List<String> entriesOfOtherThreads() {
        return new ArrayList<>(entries);
    }

    @Override
    public boolean wantsThisThread(int site) {
        if (Probe.isUsers(site)) Bystanders.disownThisThread();
        if (!hasBegun) return false;
        String name = Thread.currentThread().getName();
        if (isOnTheTestsThread()) return followsOwn;
        // ART's daemons run a finalizer when they please.
        if (!Probe.isUsers(site) || hasEntered.get() != null || name.startsWith("arthook-") || name.endsWith("Daemon")) return false;
        hasEntered.set(true);
        return enters(site);
    }

    @SuppressWarnings("deprecation")
    private synchronized boolean enters(int site) {
        String entry = site + ":" + Math.max(0, Thread.currentThread().getId() - ownId);
        if (!entries.contains(entry)) entries.add(entry);
        if (!entry.equals(wantedEntry) && !(site + ":0").equals(wantedEntry)) return false;
        wantedEntry = null;
        return true;
    }
}
