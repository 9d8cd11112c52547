package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Jit;
import arthook.Recorder;
import arthook.Unsupported;
import java.lang.reflect.Method;

/** A deoptimised method still works, and sees the hooks on what it had inlined. */
public final class Deoptimising extends Cases {
    /** The JIT inlines only as it compiles a method for the second time. */
    private static final int CALLS_TO_INLINE = 400_000;
    private static final int MAX_CALLS_TO_COMPILE = 2_000_000;
    /** Past the JIT's highest threshold. */
    private static final int CALLS_AFTERWARDS = 70_000;

    static final class Lazy {
        static int base = Integer.parseInt("40");

        static int caller(int x) { return base + ofLazy(x); }
    }

    static final class AlsoLazy {
        static int base = Integer.parseInt("40");

        static int plus(int x) { return base + x; }
    }

    static int probe(int x) { return x; }
    static int ofLazy(int x) { return x; }
    static int plain(int x) { return x + 1; }
    static int hooked(int x) { return x + 1; }
    static int small(int x) { return x * 31; }
    static int inliner(int x) { return small(x); }

    @Override
    void cases() throws Throwable {
        // Skips it all, with one reason, if the adapter cannot deoptimise.
        context.deoptimise(own("probe"));
        add("a method that is not hooked", () -> {
            context.deoptimise(own("plain"));
            expect("the result", plain(1), 2);
        });
        add("a method that is then hooked", () -> {
            context.deoptimise(own("hooked"));
            expectHooked(own("hooked"), () -> hooked(1), 2);
        });
        add("a caller whose class is not initialised", () -> {
            context.deoptimise(named(Lazy.class, "caller"));
            expectHooked(own("ofLazy"), () -> Lazy.caller(2), 42);
        });
        add("a method that is then hooked, before its class is initialised", () -> {
            context.deoptimise(named(AlsoLazy.class, "plus"));
            expectHooked(named(AlsoLazy.class, "plus"), () -> AlsoLazy.plus(2), 42);
        });
        add("a caller that inlined the victim", this::inlined);
    }

    /** Through reflection, so that this method has no copy of the caller. */
    private void inlined() throws Throwable {
        Jit jit = new Jit();
        Method caller = own("inliner");
        Object[] one = {1};
        for (int i = 0; i < CALLS_TO_INLINE || i < MAX_CALLS_TO_COMPILE && !jit.hasCompiled(caller); i++) {
            caller.invoke(null, one);
            context.progress();
        }
        if (!jit.hasCompiled(caller)) throw new Unsupported("the JIT never compiled the caller");
        Recorder recorder = record(own("small"));
        caller.invoke(null, one);
        int seen = recorder.arguments == null ? 0 : 1;
        context.evidence("caller_had_inlined", seen == 0);
        context.deoptimise(caller);
        for (int calls = seen + 1; calls <= CALLS_AFTERWARDS; calls++) {
            expect("the result", caller.invoke(null, one), 31);
            recorder.expectCalls(calls, calls);
            context.progress();
        }
    }
}
