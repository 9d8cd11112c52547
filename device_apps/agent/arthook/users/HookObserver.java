package arthook.users;

import arthook.Fault;
import arthook.GeneratedCode;
import arthook.Heap;
import arthook.Probe;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Sees what a user's code hooks and what its callbacks do. The instrumenter puts in the calls to it.
 *
 * <p>It holds the user's objects weakly, as a test may check for a leak, and uses no collection while
 * the test runs, as the test may have hooked one.
 */
public final class HookObserver {
    private static final class Watched {
        final WeakReference<Object> object;
        final Object[] holder = new Object[1];
        int address;

        Watched(Object object) {
            this.object = new WeakReference<>(object);
        }

        void noteAddress() {
            holder[0] = object.get();
            address = Heap.addressOf(holder);
        }

        boolean hasMovedOrGone() {
            boolean result = address == 0 || address != Heap.addressOf(holder);
            holder[0] = null;
            return result;
        }
    }

    private static final class Request {
        final Request earlier = newest;
        final String className;
        final String method;
        final Watched type;
        /** A phone has it in its boot image, where nothing moves. */
        final boolean isOfThePlatform;
        /** Null if its runs cannot be seen. */
        final WeakReference<Object> callback;
        volatile boolean hasRun;

        Request(Member member, Object callback) {
            className = member.getDeclaringClass().getName();
            method = member.getName();
            type = new Watched(member.getDeclaringClass());
            isOfThePlatform = member.getDeclaringClass().getClassLoader() == Object.class.getClassLoader();
            this.callback = callback == null ? null : new WeakReference<>(callback);
        }
    }

    private static volatile Request newest;
    private static volatile Watched newestObject;
    private static volatile Throwable swallowed;
    private static Request noted;
    private static Watched notedObject;

    private HookObserver() {}

    public static synchronized void hooks(Member member, Object callback) {
        if (member == null) return;
        newest = new Request(member, callback);
        if (!(member instanceof Field)) GeneratedCode.addMethod(member);
    }

    public static void runs(Object callback) {
        for (Request each = newest; each != null; each = each.earlier) {
            if (!each.hasRun && each.callback != null && each.callback.get() == callback) each.hasRun = true;
        }
    }

    /** The bridge is about to log it and go on. */
    public static void swallows(Throwable thrown) {
        if (swallowed == null) swallowed = thrown;
    }

    /** An object of one of the user's classes has been made. */
    public static void made(Object object) {
        if (Probe.isWatching()) newestObject = new Watched(object);
    }

    /** What a callback has thrown since this was last asked, or null. */
    public static Fault takeSwallowed() {
        Throwable thrown = swallowed;
        swallowed = null;
        return thrown == null ? null : Fault.thrownBy("a callback threw, and the framework swallowed it: ", thrown);
    }

    /** Stands for this moment, in {@link #neverRanSince}. */
    public static Object now() {
        return newest;
    }

    public static Set<String> neverRanSince(Object moment) {
        Set<String> names = new LinkedHashSet<>();
        for (Request each = newest; each != moment && each != null; each = each.earlier) {
            if (each.callback != null && !each.hasRun) names.add(each.className + "." + each.method);
            each.hasRun = true;
        }
        return names;
    }

    static void forget() {
        newest = null;
        newestObject = null;
        swallowed = null;
    }

    static int movableClasses() {
        Set<String> names = new LinkedHashSet<>();
        for (Request each = newest; each != null; each = each.earlier) {
            if (!each.isOfThePlatform) names.add(each.className);
        }
        return names.size();
    }

    /** A hooked class that this loader did not define, or null. */
    static String hookedOutside(ClassLoader loader) {
        for (Request each = newest; each != null; each = each.earlier) {
            Class<?> type = (Class<?>) each.type.object.get();
            if (type != null && type.getClassLoader() != loader && !each.className.startsWith("arthook.victims.")) return each.className;
        }
        return null;
    }

    static void loadClasses() {
        for (Request each = newest; each != null; each = each.earlier) each.type.object.get();
    }

    static void noteAddresses() {
        for (Request each = noted = newest; each != null; each = each.earlier) each.type.noteAddress();
        if ((notedObject = newestObject) != null) notedObject.noteAddress();
    }

    static boolean haveAllMoved() {
        boolean all = notedObject == null || notedObject.hasMovedOrGone();
        for (Request each = noted; each != null; each = each.earlier) all &= each.type.hasMovedOrGone() || each.isOfThePlatform;
        return all;
    }
}
