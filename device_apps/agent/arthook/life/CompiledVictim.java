package arthook.life;

import arthook.Context;
import arthook.Event;
import arthook.Heap;
import arthook.HookedVictim;
import arthook.Jit;
import arthook.Unsupported;
import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;

/** Gives fresh victims that the JIT has compiled, so that an inline hook has code to patch. */
final class CompiledVictim {
    /** No caller can inline it. */
    private static final String CLASS = "arthook.victims.RaceVictim";
    private static final String NOT_COMPILED = "the JIT did not compile the victim";
    /** The JIT's threshold is at most 65,535, and it may then be busy with other methods. */
    private static final int MAX_BATCHES = 5000;
    private static final int CALLS_IN_A_BATCH = 150;
    private static final int CALLS_TO_OPTIMISE = 65_536;
    private static final int FIRST_API_WITH_TIERS = 30;
    private static final long REST_NS = 2_000_000;
    /** Where an ArtMethod has had its hotness since Android 13. */
    private static final int HOTNESS_AT = 12;

    private static Jit jit;
    private static boolean compilesTwice;

    private CompiledVictim() {}

    /** @throws Unsupported if this runtime compiles none */
    static HookedVictim load(Context context) throws Exception {
        if (jit == null) {
            jit = new Jit();
            int api = Class.forName("android.os.Build$VERSION").getField("SDK_INT").getInt(null);
            compilesTwice = api >= FIRST_API_WITH_TIERS;
        }
        if (!Jit.canBeSeen()) throw new Unsupported("entry points cannot be read here");
        HookedVictim hooked = new HookedVictim(context, CLASS, 1);
        // By reflection, so that no caller gets hot with it.
        Method method = (Method) hooked.target();
        method.setAccessible(true);
        Object[] arguments = {1};
        for (int batch = 0; !jit.hasCompiled(method); batch++) {
            if (batch == MAX_BATCHES) {
                new Event("doubt").with("detail", NOT_COMPILED + ", so no inline hook was raced").send();
                throw new Unsupported(NOT_COMPILED);
            }
            for (int calls = 0; calls < CALLS_IN_A_BATCH; calls++) method.invoke(null, arguments);
            // Each time, as on ARM the JIT turns a method away until all threads have seen its class initialised.
            if (hasten(method, arguments)) LockSupport.parkNanos(REST_NS);
            context.progress();
        }
        if (compilesTwice) compilesTwice = optimise(method, context);
        return hooked;
    }

    /**
     * The JIT's first code counts its calls through a load near the pc, and frameworks decline to
     * patch over that. Returns whether it was compiled again.
     */
    private static boolean optimise(Method method, Context context) throws Exception {
        long first = Jit.entryOf(method);
        Method heat = method.getDeclaringClass().getMethod("heat", int.class);
        heat.invoke(null, CALLS_TO_OPTIMISE);
        for (int batch = 0; batch < MAX_BATCHES; batch++) {
            LockSupport.parkNanos(REST_NS);
            if (Jit.entryOf(method) != first && jit.hasCompiled(method)) return true;
            heat.invoke(null, CALLS_IN_A_BATCH);
            context.progress();
        }
        return false;
    }

    /** Spares 65,535 calls, where the upper half of that word is seen to count them down. */
    private static boolean hasten(Method method, Object[] arguments) throws ReflectiveOperationException {
        long word = Jit.artMethodOf(method) + HOTNESS_AT;
        method.invoke(null, arguments);
        int before = Heap.UNSAFE.getInt(word);
        method.invoke(null, arguments);
        int after = Heap.UNSAFE.getInt(word);
        if (before - after != 1 << 16) return false;
        Heap.UNSAFE.putInt(word, after & 0xffff | 1 << 16);
        method.invoke(null, arguments);
        method.invoke(null, arguments);
        return true;
    }
}
