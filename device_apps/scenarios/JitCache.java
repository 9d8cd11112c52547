package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Context;
import arthook.Jit;
import arthook.Recorder;
import arthook.Scenario;
import arthook.Unsupported;
import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;

/** The JIT frees the code that is no method's entry point, which a hooked method's old code no longer is. */
public final class JitCache implements Scenario {
    private static final int MOST_CALLS_TO_COMPILE = 1_000_000;
    /** The JIT compiles a method a second time, and treats that code differently. */
    private static final int CALLS_TO_OPTIMISE = 300_000;
    /** Past the JIT's highest threshold. */
    private static final int ROUNDS_TO_HEAT = 70_000;
    private static final int MOST_WAITS = 2000;
    private static final long WAIT_NS = 1_000_000;
    /** ART's cache starts with 32 KB for code, and is collected each time before it is doubled. */
    private static final int BYTES_FOR_TWO_COLLECTIONS = 64 * 1024;

    static int warm(int x) { return x * 31 + 1; }
    static int hot(int x) { return x * 37 + 1; }

    private Context context;
    private Jit jit;

    @Override
    public void run(Context context) throws Throwable {
        this.context = context;
        jit = new Jit();
        Method warm = compiled("warm", 0);
        Method hot = compiled("hot", CALLS_TO_OPTIMISE);
        Recorder recorder = new Recorder();
        context.hook(warm, recorder);
        context.hook(hot, recorder);
        long lowest = Long.MAX_VALUE;
        long highest = 0;
        int calls = 0;
        Object owner = Class.forName("arthook.scenarios.Filler").getConstructor().newInstance();
        Method[] fillers = owner.getClass().getDeclaredMethods();
        for (Method filler : fillers) {
            if (!compiles(owner, filler)) throw new Unsupported("the JIT stopped compiling, so its cache cannot be filled");
            long code = Jit.entryOf(filler);
            lowest = Math.min(lowest, code);
            highest = Math.max(highest, code);
            expect("the result of the method that was compiled once", warm.invoke(null, calls), calls * 31 + 1);
            expect("the result of the method that was compiled twice", hot.invoke(null, calls), calls * 37 + 1);
            calls += 2;
            recorder.expectCalls(calls, calls);
        }
        int dropped = 0;
        for (Method filler : fillers) dropped += jit.hasCompiled(filler) ? 0 : 1;
        if (dropped == 0 && highest - lowest < BYTES_FOR_TWO_COLLECTIONS) {
            throw new Unsupported("the JIT's cache neither dropped any code nor grew");
        }
        context.evidence("methods_dropped", dropped);
        context.evidence("jit_code_bytes", highest - lowest);
        context.evidence("calls", calls);
    }

    /** Through reflection, so that no compiled caller has a copy of it. */
    private Method compiled(String name, int leastCalls) throws Exception {
        Method method = JitCache.class.getDeclaredMethod(name, int.class);
        Object[] one = {1};
        for (int i = 0; i < leastCalls || i < MOST_CALLS_TO_COMPILE && !jit.hasCompiled(method); i++) {
            method.invoke(null, one);
            context.progress();
        }
        if (!jit.hasCompiled(method)) throw new Unsupported("the JIT never compiled the victim");
        return method;
    }

    private boolean compiles(Object owner, Method filler) throws Exception {
        for (int waits = 0; waits < MOST_WAITS && !jit.hasCompiled(filler); waits++) {
            filler.invoke(owner, waits, waits == 0 ? ROUNDS_TO_HEAT : 1);
            LockSupport.parkNanos(WAIT_NS * (1 + waits / 100));
            context.progress();
        }
        return jit.hasCompiled(filler);
    }
}
