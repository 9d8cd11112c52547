package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Context;
import arthook.Fault;
import arthook.Recorder;
import arthook.Scenario;
import arthook.Unsupported;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;

/** Hooks one method of each kind that ART treats in its own way. */
public final class Kinds implements Scenario {
    private static final IOException FAILURE = new IOException("as planned");
    private static final int DEPTH = 10;

    public interface Doubler {
        int twice(int x);
    }

    public interface Namer {
        String name(String first, long second);
    }

    static final class Box {
        final int value;

        Box(int value) {
            this.value = value;
        }
    }

    static final class Untouched {
        static int base = Integer.parseInt("40");

        static int plus(int x) {
            return base + x;
        }
    }

    private Context context;
    private int base = 40;

    static int plain(int x) {
        return 40 + x;
    }

    int onInstance(int x) {
        return base + x;
    }

    synchronized boolean locked(int unused) {
        return Thread.holdsLock(this);
    }

    static int throwing(int unused) throws IOException {
        throw FAILURE;
    }

    static int sumTo(int n) {
        return n == 0 ? 0 : n + sumTo(n - 1);
    }

    @Override
    public void run(Context context) {
        this.context = context;
        context.runCase("static", () -> check(own("plain"), () -> plain(2), 42, 1));
        context.runCase("instance", () -> check(own("onInstance"), () -> onInstance(2), 42, 1));
        context.runCase("constructor",
                () -> check(Box.class.getDeclaredConstructor(int.class), () -> new Box(42).value, 42, 1));
        context.runCase("synchronized", () -> check(own("locked"), () -> locked(0) && !Thread.holdsLock(this), true, 1));
        context.runCase("native", this::nativeMethod);
        context.runCase("proxy", this::proxyMethod);
        context.runCase("proxy that returns an object", this::proxyOfAnObject);
        context.runCase("throwing", this::throwingMethod);
        context.runCase("recursive", () -> check(own("sumTo"), () -> sumTo(DEPTH), 55, DEPTH + 1));
        context.runCase("uninitialised class",
                () -> check(Untouched.class.getDeclaredMethod("plus", int.class), () -> Untouched.plus(2), 42, 1));
    }

    private static Method own(String name) throws NoSuchMethodException {
        return Kinds.class.getDeclaredMethod(name, int.class);
    }

    /** Twice, as ART resolves much on a first call, and may undo a hook as it does. */
    private void check(Member target, Callable<?> call, Object expected, int calls) throws Throwable {
        Recorder recorder = new Recorder();
        context.hook(target, recorder);
        for (int round = 1; round <= 2; round++) {
            expect("the result", call.call(), expected);
            recorder.expectCalls(round * calls, round * calls);
        }
    }

    /** Which of these are native changes with the version. Nothing else in the process calls them. */
    private void nativeMethod() throws Throwable {
        for (String name : new String[] {"log1p", "expm1", "tanh", "acos", "sin"}) {
            Method method = StrictMath.class.getMethod(name, double.class);
            if (!Modifier.isNative(method.getModifiers())) continue;
            Object expected = method.invoke(null, 0.5);
            check(method, () -> method.invoke(null, 0.5), expected, 1);
            return;
        }
        throw new Unsupported("this version's StrictMath has no native method to hook");
    }

    private void proxyMethod() throws Throwable {
        Doubler doubler = (Doubler) Proxy.newProxyInstance(Kinds.class.getClassLoader(),
                new Class<?>[] {Doubler.class}, (proxy, method, arguments) -> 2 * (Integer) arguments[0]);
        check(doubler.getClass().getDeclaredMethod("twice", int.class), () -> doubler.twice(21), 42, 1);
    }

    private void proxyOfAnObject() throws Throwable {
        Namer namer = (Namer) Proxy.newProxyInstance(Kinds.class.getClassLoader(),
                new Class<?>[] {Namer.class}, (proxy, method, arguments) -> arguments[0] + " " + arguments[1]);
        check(namer.getClass().getDeclaredMethod("name", String.class, long.class), () -> namer.name("a", 7), "a 7", 1);
    }

    private void throwingMethod() throws Throwable {
        Recorder recorder = new Recorder();
        context.hook(own("throwing"), recorder);
        try {
            throwing(0);
        } catch (Exception thrown) {
            expect("what the caller caught", thrown, FAILURE);
            recorder.expectCalls(1, 0);
            return;
        }
        throw Fault.wrongValue("the original's exception was swallowed");
    }
}
