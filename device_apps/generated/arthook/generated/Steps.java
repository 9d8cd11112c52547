package arthook.generated;

import arthook.Adapter;
import arthook.Callback;
import arthook.Heap;
import arthook.Hook;
import arthook.Reflection;
import arthook.Unsupported;
import arthook.users.HookObserver;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a generated case does, for the scenario and for the tests that it prints. A call gives a
 * trace of all that ran in it, which scenarios/generated/model.py predicts line by line.
 */
public final class Steps {
    public interface Call {
        Object run() throws Throwable;
    }

    /** Well inside the room that the heap has, so that ART starts no GC of its own in a call. */
    private static final long BYTES_BETWEEN_GCS = 2 << 20;

    static Adapter adapter;
    /** Nothing is noted, and callbacks make no call and remove no hook. */
    static boolean isWarmingUp;
    /** What a call threw that no step had made, and not as a wrapper either. */
    static Throwable surprise;

    private static List<String> trace = new ArrayList<>();
    private static Throwable thrownByOriginals;
    private static int depth;
    private static Thread caller;
    private static ClassLoader callersLoader;
    private static boolean isInterrupted;
    private static long usedAfterGc;

    private Steps() {}

    /** @param options each name, and then its value */
    public static void start(Adapter chosen, String... options) throws Throwable {
        Map<String, String> named = new HashMap<>();
        for (int i = 0; i < options.length; i += 2) named.put(options[i], options[i + 1]);
        chosen.start(named);
        adapter = chosen;
    }

    /** @throws Unsupported if the framework refuses a method that it may refuse */
    public static Hook hook(Member target, Behaviour behaviour) throws Throwable {
        behaviour.target = target;
        try {
            behaviour.hook = behaviour.replaces() ? adapter.replace(target, behaviour) : adapter.hook(target, (Callback) behaviour);
        } catch (Exception refusal) {
            boolean mayRefuse = target.getDeclaringClass().isInterface() || target.isSynthetic();
            throw mayRefuse ? new Unsupported("the framework refused the hook: " + refusal) : refusal;
        }
        return behaviour.hook;
    }

    public static List<String> call(Call call) {
        return call(call, null);
    }

    /** @param thrown what the first original to finish throws, or null */
    public static List<String> call(Call call, Throwable thrown) {
        if (depth++ == 0) {
            trace = new ArrayList<>();
            caller = Thread.currentThread();
            callersLoader = caller.getContextClassLoader();
            isInterrupted = caller.isInterrupted();
        }
        Throwable ofOuterCall = thrownByOriginals;
        thrownByOriginals = thrown;
        try {
            note("returned " + Values.shown(call.run()));
        } catch (Unsupported missing) {
            note("unsupported");
        } catch (Throwable caught) {
            note("threw " + Values.shown(caught));
            if (!Values.isOrWrapsOurs(caught)) surprise = caught;
        }
        thrownByOriginals = ofOuterCall;
        // `arthook test` fails a test whose callback threw, but here that was meant.
        HookObserver.takeSwallowed();
        checkThread();
        if (--depth == 0 && Values.isAnyLocked()) note("a monitor is still held");
        return trace;
    }

    /** Gives the trace of the last. */
    public static List<String> repeated(int times, Runnable call) {
        for (int i = 1; i <= times; i++) {
            isWarmingUp = i < times;
            collectIfDue();
            call.run();
        }
        return trace;
    }

    public static List<String> whileInterrupted(Runnable call) {
        Thread.currentThread().interrupt();
        call.run();
        Thread.interrupted();
        return trace;
    }

    public static List<String> onNewThread(Runnable call) {
        Thread thread = new Thread(call);
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException stopped) {
            throw new IllegalStateException(stopped);
        }
        return trace;
    }

    /** Through reflection. It throws what the method threw. */
    public static Object invoke(Member target, Object receiver, Object... arguments) throws Throwable {
        if (target instanceof Method) {
            ((Method) target).setAccessible(true);
            return Reflection.call((Method) target, receiver, arguments);
        }
        try {
            ((Constructor<?>) target).setAccessible(true);
            return ((Constructor<?>) target).newInstance(arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    public static Object callOriginal(Member target, Object receiver, Object... arguments) throws Throwable {
        return adapter.callOriginal(target, receiver, arguments);
    }

    public static void collect() {
        Heap.collectOutsideCalls();
        usedAfterGc = used();
    }

    static void collectIfDue() {
        if (used() - usedAfterGc > BYTES_BETWEEN_GCS) collect();
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** The method that javac adds beside an override with a narrower result. */
    public static Method bridgeTo(Method override) throws NoSuchMethodException {
        for (Method each : override.getDeclaringClass().getDeclaredMethods()) {
            boolean isAlike = each.getName().equals(override.getName())
                    && java.util.Arrays.equals(each.getParameterTypes(), override.getParameterTypes());
            if (isAlike && each.isBridge()) return each;
        }
        throw new NoSuchMethodException("the bridge to " + override);
    }

    /** The body of each generated method. A static one gives its class for {@code self}. */
    public static void ran(String method, Object self, Object... arguments) {
        note(method + " ran" + Values.shown(self instanceof Class ? null : self, arguments));
        checkThread();
        if (thrownByOriginals != null) raise(thrownByOriginals);
    }

    /** The body of a synchronized one. */
    public static void ranLocked(String method, Object self, Object... arguments) {
        if (!Thread.holdsLock(self)) note("its monitor is not held");
        Values.LOCKED.add(self);
        ran(method, self, arguments);
    }

    private static void checkThread() {
        if (Thread.currentThread() != caller) note("this is not the caller's thread");
        if (caller.getContextClassLoader() != callersLoader) note("the thread has another context class loader");
        if (caller.isInterrupted() != isInterrupted) note("the thread's interrupt has changed");
    }

    static void note(String line) {
        trace.add(line);
    }

    static boolean isInNestedCall() {
        return depth > 1 || isWarmingUp;
    }

    /** Only javac minds a checked exception that is not declared. */
    @SuppressWarnings("unchecked")
    static <T extends Throwable> void raise(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
