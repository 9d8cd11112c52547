package arthook;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Unsafe;

/** Sees what the collector did: whether it ran, and where an object is. */
public final class Heap {
    /** Another thread may hold a guard for a while. Tries are counted, so a slow host takes none away. */
    private static final int TRIES_BEFORE_LEAK = 200;
    private static final long BETWEEN_TRIES_NS = 5_000_000;
    private static final int GCS_TO_TELL_COLLECTOR = 4;

    public static final Unsafe UNSAFE = findUnsafe();
    private static final long FIRST_ELEMENT = UNSAFE.arrayBaseOffset(Object[].class);

    private static Boolean alwaysMoves;

    private Heap() {}

    /** The address of {@code holder[0]}. References are 32 bits wide in every process. */
    public static int addressOf(Object[] holder) {
        return UNSAFE.getInt(holder, FIRST_ELEMENT);
    }

    /** Asks for a full GC. False if ART skipped it, as it does while any thread holds a guard. */
    public static boolean collect() {
        WeakReference<Object> sentinel = newSentinel();
        // System.gc() may only set a flag.
        Runtime.getRuntime().gc();
        return sentinel.get() == null;
    }

    /** As {@link #collect}, but outlasts a guard that some other thread holds for a moment. */
    public static boolean collect(int tries) {
        for (int tried = 1; !collect(); tried++) {
            if (tried >= tries) return false;
            LockSupport.parkNanos(BETWEEN_TRIES_NS);
            Watchdog.progress();
        }
        return true;
    }

    /** Collects where no hooked call is under way, so that no guard has a right to refuse for long. */
    public static void collectOutsideCalls() {
        if (collect(TRIES_BEFORE_LEAK)) return;
        throw Fault.leakedGuard("ART still refuses to collect, with no hooked call under way");
    }

    /** Suspends all threads at once, where a GC first waits for each and holds none. */
    public static void suspendAll() throws ReflectiveOperationException {
        try {
            Class.forName("dalvik.system.VMDebug").getMethod("countInstancesOfClass", Class.class, boolean.class)
                    .invoke(null, Heap.class, false);
        } catch (NoSuchMethodException hiddenFromApps) {
            collect();
        }
    }

    /** Leaves room for a whole cycle after each GC, so that ART starts none of its own accord. */
    public static void makeRoom() throws ReflectiveOperationException {
        Class<?> runtime = Class.forName("dalvik.system.VMRuntime");
        runtime.getMethod("setTargetHeapUtilization", float.class)
                .invoke(runtime.getMethod("getRuntime").invoke(null), 0.1f);
        collectOutsideCalls();
    }

    /** True of a collector that moves an object only when garbage lies below it, or never. */
    private static boolean leavesSettledObjects() {
        Object[] holder = {new Object()};
        // It may slide one a little at each GC, but only a copying collector ever moves one up.
        for (int gcs = 0; gcs < GCS_TO_TELL_COLLECTOR; gcs++) {
            int before = addressOf(holder);
            collectOutsideCalls();
            if (addressOf(holder) - before > 0) return false;
        }
        return true;
    }

    /** True of a copying collector. The first call collects. */
    public static synchronized boolean alwaysMoves() {
        if (alwaysMoves == null) alwaysMoves = !leavesSettledObjects();
        return alwaysMoves;
    }

    // In a frame of its own, so that no register of the caller keeps the object alive.
    private static WeakReference<Object> newSentinel() {
        return new WeakReference<>(new Object());
    }

    private static Unsafe findUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("THE_ONE");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException error) {
            throw Fault.inconclusive("cannot read object addresses here: " + error);
        }
    }
}
