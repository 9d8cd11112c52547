package arthook;

import dalvik.annotation.optimization.CriticalNative;
import java.nio.ByteBuffer;

/** The agent's native half, which is in device_apps/trap. It exists for 64-bit processes only. */
public final class Trap {
    // What came of a pause.
    public static final int NOT_REACHED = 0;
    public static final int RAN = 1;
    public static final int BLOCKED = 2;
    public static final int STILL_WAITING = 3;

    // How far a rival is.
    public static final int ACTING = 3;
    public static final int DONE = 4;

    private static volatile boolean isLoaded;

    private Trap() {}

    /** @throws Unsupported if there is none for this process */
    public static synchronized void load() {
        if (isLoaded) return;
        try {
            System.loadLibrary("arthook-trap");
        } catch (UnsatisfiedLinkError error) {
            throw new Unsupported("the agent's native library does not load here: " + error.getMessage());
        }
        start();
        isLoaded = true;
    }

    /** For what has no answer without it. */
    public static void require() {
        try {
            load();
        } catch (Unsupported missing) {
            throw Fault.inconclusive(missing.getMessage());
        }
    }

    public static boolean isLoaded() {
        return isLoaded;
    }

    /** Reads the host's table of the build's native sites. */
    public static void loadSites(Context context) {
        load();
        int entries = 0;
        for (String library : context.list("libraries")) {
            String[] countAndName = library.split(":", 2);
            addLibrary(countAndName[1], Integer.parseInt(countAndName[0]));
            entries += Integer.parseInt(countAndName[0]);
        }
        String path = besideTheLibraries("arthook-sites");
        if (path == null || !readTable(path, entries)) throw new Unsupported("the table of sites cannot be read");
    }

    /** The path of a file that the host has named as a library, so that it goes into an app too. Or null. */
    public static String besideTheLibraries(String name) {
        ClassLoader loader = Trap.class.getClassLoader();
        try {
            return (String) loader.getClass().getMethod("findLibrary", String.class).invoke(loader, name);
        } catch (ReflectiveOperationException unknownLoader) {
            return null;
        }
    }

    /** Takes in the libraries that have been loaded since it was last called. */
    public static void findLibraries() {
        int error = openLibraries();
        if (error != 0) throw new Unsupported("a library's code cannot be written to (errno " + error + ")");
    }

    /** What the instrumenter calls before an access to a field or a monitor. */
    @CriticalNative
    public static native void touch(int site);

    /** Makes this the thread whose sites count. */
    public static native void watch();

    /** As {@link #watch}, and the sites of the framework's own threads count too, until {@link #awaitBystanders}. */
    static native void watchBystanders();

    /** Returns once they are all asleep, or have been given a while. */
    static native void awaitBystanders();

    /** This thread is not the framework's. */
    public static native void disown();

    static native boolean sitesCountHere();

    /** Makes sites of generated code, until {@link #disarm} or a pause. */
    static native void follow();

    /** Takes in the code that there is now, if it is still following. */
    static native void followAgain();

    static native void followMethod(int number, long artMethod, long entryField);

    static native void forgetMethods();

    static native boolean hasGivenUpFollowing();

    static native int[] generatedSites();

    public static native void enlistCollector();

    public static native void expectGc();

    public static native void endOfGc();

    /** Lets a GC that is held go on, and returns once it is held again, is over, or needs this thread to suspend. */
    @CriticalNative
    public static native int awaitCheckpoint();

    /** From now on it is let go if the watched thread waits for it. */
    public static native void holdGcUnlessAwaited();

    public static native boolean isGcHeld();

    public static native void letGcGo();

    /**
     * @param natives the number of a {@code SurveyOrder.Natives}
     * @param count a direct buffer, in whose first four bytes it counts the sites that it notes
     */
    public static native void trace(int javaSites, int natives, int step, ByteBuffer count);

    /** The next site that was traced, or -1. */
    public static native int nextNoted();

    /** Adds a site to a spot. The thread pauses at the first spot whose sites it has hit so often. */
    public static native void arm(int spot, int site, int hit);

    /** Where it has paused since {@link #expectRivals}, or -1. */
    public static native int pausedSpot();

    public static native int pausedSite();

    public static native void disarm();

    /** As a site that was armed here does by itself. */
    public static native void pause();

    public static native void expectRivals(int count, boolean needsSuspension, long usualNs, boolean isCautious, boolean hasBystanders);

    public static native void enlist(int rival);

    public static native void awaitTurn(int rival);

    /** False if it was dismissed. */
    public static native boolean begin(int rival);

    public static native void advance(int rival, int state);

    /** Returns once {@link #dismissRivals} has been called. */
    public static native void awaitStep();

    /** Sends away those that were never called, and says what came of the pause. */
    public static native int dismissRivals();

    /** Returns once the step is over, unless it finds a deadlock and aborts. */
    public static native void referee();

    /** A thread is paused, and the library is still finding out whether its rival is blocked. */
    static native boolean isPausing();

    /** The CPU time of all other threads together, or -1 if one is awake. */
    static native long cpuNanosIfAllSleep();

    /** Whether each other thread that is ours or the framework's waits with no time limit. */
    static native boolean allWaitForEver();

    /** Of this thread. */
    public static native long cpuNanos();

    /** Gives the class's {@code static native int victim(int)} a body. */
    public static native void bindVictim(Class<?> type);

    static native void putTrampolineBeforeVictim();

    private static native void start();

    private static native void addLibrary(String name, int entries);

    private static native boolean readTable(String path, int entries);

    private static native int openLibraries();
}
