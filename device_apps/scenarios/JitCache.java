package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Context;
import arthook.Heap;
import arthook.Jit;
import arthook.Recorder;
import arthook.Scenario;
import arthook.Unsupported;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The JIT frees the code that is no method's entry point, which a hooked method's old code no longer is. */
public final class JitCache implements Scenario {
    private static final int MAX_CALLS_TO_COMPILE = 1_000_000;
    /** The JIT compiles a method a second time, and treats that code differently. */
    private static final int CALLS_TO_OPTIMISE = 300_000;
    /** Past the JIT's highest threshold. */
    private static final int ROUNDS_TO_HEAT = 70_000;
    private static final int MAX_WAITS = 2000;
    private static final long WAIT_NS = 1_000_000;

    /** A method's compiled code. ART never changes that, so other bytes in its place show that it was freed. */
    private static final class Code {
        /** Past the prologue, which all fillers share. */
        private static final int WORDS = 64;

        private final long address;
        private final int[] words;

        Code(long entry) {
            // The lowest bit marks Thumb code.
            address = entry & ~1L;
            words = read();
        }

        boolean wasFreed() {
            return !Arrays.equals(words, read());
        }

        private int[] read() {
            int[] now = new int[WORDS];
            for (int i = 0; i < WORDS; i++) now[i] = Heap.UNSAFE.getInt(address + 4 * i);
            return now;
        }
    }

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
        int calls = 0;
        int freed = 0;
        List<Code> seen = new ArrayList<>();
        Object owner = Class.forName("arthook.scenarios.Filler").getConstructor().newInstance();
        for (Method filler : owner.getClass().getDeclaredMethods()) {
            seen.add(new Code(compile(owner, filler)));
            freed = 0;
            for (Code code : seen) freed += code.wasFreed() ? 1 : 0;
            expect("the result of the method that was compiled once", warm.invoke(null, calls), calls * 31 + 1);
            expect("the result of the method that was compiled twice", hot.invoke(null, calls), calls * 37 + 1);
            calls += 2;
            recorder.expectCalls(calls, calls);
        }
        // Growth is no sign of it: from ART 15 the cache grows without being collected.
        if (freed == 0) throw new Unsupported("the JIT freed none of the code that it had compiled");
        context.evidence("methods_freed", freed);
        context.evidence("calls", calls);
    }

    /** Through reflection, so that no compiled caller has a copy of it. */
    private Method compiled(String name, int leastCalls) throws Exception {
        Method method = JitCache.class.getDeclaredMethod(name, int.class);
        Object[] one = {1};
        for (int i = 0; i < leastCalls || i < MAX_CALLS_TO_COMPILE && !jit.hasCompiled(method); i++) {
            method.invoke(null, one);
            context.progress();
        }
        if (!jit.hasCompiled(method)) throw new Unsupported("the JIT never compiled the victim");
        return method;
    }

    /** Returns where its code begins. */
    private long compile(Object owner, Method filler) throws Exception {
        for (int waits = 0; waits < MAX_WAITS; waits++) {
            filler.invoke(owner, waits, waits == 0 ? ROUNDS_TO_HEAT : 1);
            LockSupport.parkNanos(WAIT_NS * (1 + waits / 100));
            context.progress();
            long entry = Jit.entryOf(filler);
            // A collection can take the code away again at any time.
            if (jit.hasCompiled(filler) && entry == Jit.entryOf(filler)) return entry;
        }
        throw new Unsupported("the JIT stopped compiling, so its cache cannot be filled");
    }
}
