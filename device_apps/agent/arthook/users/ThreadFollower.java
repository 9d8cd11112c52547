package arthook.users;

import arthook.Context;
import arthook.Probe;
import java.util.ArrayList;
import java.util.List;

/** Picks the thread that a step pauses. Any but the test's own is known by where it enters the user's code. */
final class ThreadFollower implements Probe.Follower {
    static final String NAME = "arthook-test";
    /** JUnit moves a test that has a timeout to a thread of this name. */
    private static final String OF_A_TIMEOUT = "Time-limited test";
    private static final String OTHER_THREAD = "thread-";

    private final boolean followsOwn;
    private final int firstUsersSite;
    private final List<Integer> entries = new ArrayList<>();
    private final ThreadLocal<Boolean> hasEntered = new ThreadLocal<>();
    /** Of the thread that is still to come, or -1. */
    private int wantedEntry = -1;
    private volatile boolean hasBegun;

    ThreadFollower(String step, Context context) {
        followsOwn = step.equals("test");
        firstUsersSite = context.number("first_users_site");
        if (step.startsWith(OTHER_THREAD)) {
            wantedEntry = Integer.parseInt(context.list("thread_entries")[Integer.parseInt(step.substring(OTHER_THREAD.length())) - 1]);
        }
    }

    synchronized boolean followsAny() {
        return followsOwn || wantedEntry >= 0;
    }

    void begin() {
        hasBegun = true;
    }

    synchronized List<Integer> entriesOfOtherThreads() {
        return new ArrayList<>(entries);
    }

    @Override
    public boolean wantsThisThread(int site) {
        if (!hasBegun) return false;
        String name = Thread.currentThread().getName();
        if (name.equals(NAME) || name.equals(OF_A_TIMEOUT)) return followsOwn;
        // ART's daemons run a finalizer when they please.
        if (site < firstUsersSite || hasEntered.get() != null || name.startsWith("arthook-") || name.endsWith("Daemon")) return false;
        hasEntered.set(true);
        return enters(site);
    }

    private synchronized boolean enters(int site) {
        if (!entries.contains(site)) entries.add(site);
        if (site != wantedEntry) return false;
        wantedEntry = -1;
        return true;
    }
}
