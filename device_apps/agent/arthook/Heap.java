package arthook;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Sees what the collector did: whether it ran, and where an object is. */
public final class Heap {
    /** On some collectors an unrelated critical section can refuse one GC, but not this many. */
    private static final int TRIES_BEFORE_LEAK = 3;

    public static final Unsafe UNSAFE = findUnsafe();
    private static final long FIRST_ELEMENT = UNSAFE.arrayBaseOffset(Object[].class);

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

    /** Collects where no hooked call is under way, so that no guard has a right to refuse. */
    public static void collectOutsideCalls() {
        for (int tries = 0; tries < TRIES_BEFORE_LEAK; tries++) {
            if (collect()) return;
        }
        throw Fault.leakedGuard("ART still refuses to collect, with no hooked call under way");
    }

    /** Leaves room for a whole cycle after each GC, so that ART starts none of its own accord. */
    public static void makeRoom() throws ReflectiveOperationException {
        Class<?> runtime = Class.forName("dalvik.system.VMRuntime");
        runtime.getMethod("setTargetHeapUtilization", float.class)
                .invoke(runtime.getMethod("getRuntime").invoke(null), 0.1f);
        collectOutsideCalls();
    }

    /** True of a collector that moves an object only when garbage lies below it, or never. */
    public static boolean leavesSettledObjects() {
        Object[] holder = {new Object()};
        collectOutsideCalls();
        int settled = addressOf(holder);
        collectOutsideCalls();
        return addressOf(holder) == settled;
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
