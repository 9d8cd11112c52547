package arthook.scenarios;

import arthook.Context;
import arthook.Jit;
import arthook.Recorder;
import arthook.Scenario;
import arthook.Unsupported;
import java.lang.reflect.Method;

/** The hook must fire on every call, long after the JIT has compiled the caller. */
public final class HotCalls implements Scenario {
    private static final int BATCH = 1000;
    /** The JIT's threshold is at most 65,535, and it compiles a method a second time, inlining more. */
    private static final int MAX_CALLS_TO_COMPILE = 1_000_000;
    private static final int CALLS_ONCE_COMPILED = 300_000;

    private interface Call {
        int with(int x);
    }

    // Small enough to be inlined, which is one way to lose a hook.
    static int coldVictim(int x) {
        return x * 31;
    }

    static int coldCaller(int x) {
        return coldVictim(x);
    }

    static int warmVictim(int x) {
        return x * 31;
    }

    static int warmCaller(int x) {
        return warmVictim(x);
    }

    private Context context;
    private Jit jit;

    @Override
    public void run(Context context) throws Exception {
        this.context = context;
        jit = new Jit();
        context.runCase("hooked before it is compiled", () -> hookAndHeat("cold", HotCalls::coldCaller));
        context.runCase("hooked once it is compiled", () -> {
            // Through reflection, so that no compiled caller has a copy of it from before the hook.
            Method victim = own("warmVictim");
            for (int x = 0; x < MAX_CALLS_TO_COMPILE && !jit.hasCompiled(victim); x++) {
                victim.invoke(null, x);
                context.progress();
            }
            hookAndHeat("warm", HotCalls::warmCaller);
        });
    }

    private void hookAndHeat(String name, Call call) throws Throwable {
        Method victim = own(name + "Victim");
        Method caller = own(name + "Caller");
        context.evidence(name + "_victim_compiled", jit.hasCompiled(victim));
        Recorder recorder = new Recorder();
        context.hook(victim, recorder);
        int calls = 0;
        try {
            while (calls < MAX_CALLS_TO_COMPILE && !jit.hasCompiled(caller)) calls = batch(call, recorder, calls);
            if (!jit.hasCompiled(caller)) throw new Unsupported("the JIT never compiled the caller");
            for (int end = calls + CALLS_ONCE_COMPILED; calls < end; ) calls = batch(call, recorder, calls);
        } finally {
            context.evidence(name + "_caller_compiled", jit.hasCompiled(caller));
            context.evidence(name + "_calls", calls);
        }
    }

    private int batch(Call call, Recorder recorder, int done) {
        for (int x = done; x < done + BATCH; x++) {
            int result = call.with(x);
            if (result != x * 31) Recorder.expect("call " + x, result, x * 31);
        }
        recorder.expectCalls(done + BATCH, done + BATCH);
        context.progress();
        return done + BATCH;
    }

    private static Method own(String name) throws NoSuchMethodException {
        return HotCalls.class.getDeclaredMethod(name, int.class);
    }
}
