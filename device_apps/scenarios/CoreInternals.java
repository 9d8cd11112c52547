package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Fault;
import arthook.Promise;
import arthook.Recorder;
import java.lang.reflect.Method;
import java.util.BitSet;
import java.util.concurrent.Callable;

/** Intrinsics, and the methods that frameworks call themselves as they hook and as they dispatch. */
public final class CoreInternals extends Cases {
    /** Past the JIT's highest threshold. */
    private static final int HOT_CALLS = 70_000;

    private static volatile boolean wasSeen;

    static int first(int x) { return x; }
    static int second(int x) { return x; }

    @Override
    void cases() {
        context.require(Promise.HOOKS_CORE_INTERNALS);
        // Through reflection: a caller may run an intrinsic with no call at all, which no hook can see.
        add("a hot intrinsic", () -> {
            Method target = Integer.class.getMethod("reverse", int.class);
            Recorder recorder = record(target);
            for (int calls = 1; calls <= HOT_CALLS; calls++) {
                expect("the result", target.invoke(null, 1), Integer.MIN_VALUE);
                recorder.expectCalls(calls, calls);
                context.progress();
            }
        });
        // Before Class.getName, which reporting a failure needs, has a hook that this one could break.
        add("ClassLoader.loadClass", () -> {
            Method target = ClassLoader.class.getMethod("loadClass", String.class);
            expectSeen(target, () -> target.invoke(getClass().getClassLoader(), "java.util.BitSet"), BitSet.class);
        });
        add("Method.getReturnType", () -> {
            Method sample = own("first");
            Method target = Method.class.getMethod("getReturnType");
            expectSeen(target, () -> target.invoke(sample), int.class);
            expectHooked(sample, () -> first(1), 1);
        });
        add("Class.getName", () -> {
            Method target = Class.class.getMethod("getName");
            expectSeen(target, () -> target.invoke(String.class), "java.lang.String");
            expectHooked(own("second"), () -> second(1), 1);
        });
        // Last, as all that follows would box through it.
        add("Integer.valueOf", () -> {
            Method target = Integer.class.getMethod("valueOf", int.class);
            Object[] arguments = {1000};
            expectSeen(target, () -> target.invoke(null, arguments), arguments[0]);
        });
    }

    /** Others call these too, so the calls are not counted. */
    private void expectSeen(Method target, Callable<?> call, Object expected) throws Throwable {
        context.hook(target, new Passive() {
            @Override
            public Object after(Object result) {
                if (expected.equals(result)) wasSeen = true;
                return result;
            }
        });
        wasSeen = false;
        expect("the result", call.call(), expected);
        if (!wasSeen) throw Fault.hookMissed("the callback did not run");
    }
}
