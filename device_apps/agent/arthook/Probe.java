package arthook;

/** What the instrumenter calls wherever ART can suspend a thread in a build's code. */
public final class Probe {
    // The agent's own sites. A build's ids start at 0.
    static final int BEFORE_CALLBACK = -1;
    static final int ORIGINAL = -2;
    static final int AFTER_CALLBACK = -3;
    public static final int AGENT_SITES = 3;
    /** Marks a site that one of the framework's own threads reaches. As in sites.c. */
    public static final int ELSEWHERE = 1 << 29;

    /** Told of each site that the watched thread reaches, or a thread of the framework's that works for it. */
    public interface Listener {
        void reached(int site);

        /** A library of the build's may have been loaded since the step began. */
        default void lookForLibraries() {}
    }

    /** Lets another thread become the watched one, at a site that it has come to. */
    public interface Follower {
        boolean wantsThisThread(int site);
    }

    private static int firstUsersSite = Integer.MAX_VALUE;
    private static volatile Listener listener;
    private static volatile Runnable insideOriginal;
    private static volatile Follower follower;
    private static volatile Thread watched;

    private static final Object[][] MUST_MOVE = new Object[4][1];
    private static final int[] ADDRESSES = new int[MUST_MOVE.length];
    private static int mustMove;

    private Probe() {}

    public static void hit(int site) {
        Listener current = listener;
        if (current == null || !(Thread.currentThread() == watched || takesOver(site) || Bystanders.includeThisThread())) return;
        GeneratedCode.reached(site);
        current.reached(site);
    }

    private static boolean takesOver(int site) {
        Follower current = follower;
        if (current == null || !current.wantsThisThread(site)) return false;
        watched = Thread.currentThread();
        if (Trap.isLoaded()) Trap.watch();
        lookForLibraries();
        return true;
    }

    /** What the instrumenter calls once a library has been loaded. */
    public static void lookForLibraries() {
        Listener current = listener;
        if (current != null && (Thread.currentThread() == watched || Bystanders.includeThisThread())) current.lookForLibraries();
    }

    /** The sites of a user's test or main come after the build's. */
    public static void setFirstUsersSite(int site) {
        firstUsersSite = site;
    }

    public static boolean isUsers(int site) {
        return site >= firstUsersSite;
    }

    public static boolean isWatching() {
        return listener != null && Thread.currentThread() == watched;
    }

    /** The agent's own sites are the step's, on whichever thread it has them run. */
    public static boolean isElsewhere(int site) {
        return site >= 0 && Thread.currentThread() != watched;
    }

    public static Thread watchedThread() {
        return watched;
    }

    public static void follow(Follower next) {
        follower = next;
    }

    /** A victim calls this in its hooked method, so that the agent can collect or throw there. */
    public static void insideOriginal() {
        hit(ORIGINAL);
        Runnable action = insideOriginal;
        if (action != null) action.run();
    }

    /** A victim passes its receiver, arguments and result through this. A GC counts only if they move. */
    public static <T> T watched(T object) {
        if (isWatching() && mustMove < MUST_MOVE.length) {
            MUST_MOVE[mustMove++][0] = object;
        }
        return object;
    }

    public static void forgetWatched() {
        while (mustMove > 0) MUST_MOVE[--mustMove][0] = null;
    }

    public static void noteAddresses() {
        for (int i = 0; i < mustMove; i++) ADDRESSES[i] = Heap.addressOf(MUST_MOVE[i]);
    }

    public static boolean haveAllMoved() {
        for (int i = 0; i < mustMove; i++) {
            if (ADDRESSES[i] == Heap.addressOf(MUST_MOVE[i])) return false;
        }
        return true;
    }

    /** Reports this thread's sites to {@code next}, or to nobody if it is null. */
    public static void listen(Listener next) {
        watched = Thread.currentThread();
        listener = next;
    }

    /** Makes every victim's original method run {@code action}, or nothing if it is null. */
    public static void runInsideOriginal(Runnable action) {
        insideOriginal = action;
    }
}
