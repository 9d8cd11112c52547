package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Callback;
import arthook.Context;
import arthook.Fault;
import arthook.Heap;
import arthook.Hook;
import arthook.Recorder;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Enough calls, hooks and cycles to fill any fixed table, and to show whatever grows with them. */
public final class Soak extends Cases {
    private static final int ROUNDS = 6;
    /** A leak first fills what malloc has free, and shows only after that. */
    private static final int UNMEASURED_ROUNDS = 3;
    /** In all, past the 51,200 entries of ART's tables of global and of weak references. */
    private static final int CALLS_PER_ROUND = 10_000;
    private static final int CYCLES_PER_ROUND = 60;
    /** Less than the smallest block that malloc gives. */
    private static final int MAX_BYTES_PER_CALL = 12;
    private static final int MAX_BYTES_PER_CYCLE = 2048;
    private static final int WATCHED_CALLS = 200;

    private final List<WeakReference<Object>> watched = new ArrayList<>();

    Object echo(Object first, Object second) { return second; }
    Object watchedEcho(Object first, Object second) { return new Object[] {second}; }
    static int cycled(int x) { return x; }

    @Override
    void cases() {
        add("objects of past calls are freed", this::pastCalls);
        add("many calls", this::manyCalls);
        add("many hooks", this::manyHooks);
        add("many cycles", this::manyCycles);
    }

    private void pastCalls() throws Throwable {
        Recorder recorder = record(own("watchedEcho"));
        for (int i = 0; i < WATCHED_CALLS; i++) {
            watch(watch(new Soak()).watchedEcho(watch(new Object()), watch(new int[1])));
        }
        recorder.expectCalls(WATCHED_CALLS, WATCHED_CALLS);
        expectFreed("receivers, arguments and results of past calls");
    }

    private void manyCalls() throws Throwable {
        Recorder recorder = record(own("echo"));
        expectNoGrowth("call", CALLS_PER_ROUND, MAX_BYTES_PER_CALL, () -> {
            Object sent = new Object();
            expect("the result", echo("first", sent), sent);
        });
        recorder.expectCalls(ROUNDS * CALLS_PER_ROUND, ROUNDS * CALLS_PER_ROUND);
    }

    /** Each method of the generated class ManyMethods returns its argument plus the number in its name. */
    private void manyHooks() throws Throwable {
        Method[] methods = Class.forName("arthook.scenarios.ManyMethods").getDeclaredMethods();
        int threads = Thread.activeCount();
        for (int i = 0; i < methods.length; i++) {
            context.hook(methods[i], adding(10_000 * (i + 1)));
            context.progress();
        }
        Heap.collectOutsideCalls();
        for (int i = 0; i < methods.length; i++) {
            int unhooked = 1 + Integer.parseInt(methods[i].getName().substring(1));
            expect("the result under hook " + (i + 1), methods[i].invoke(null, 1), unhooked + 10_000 * (i + 1));
            context.progress();
        }
        context.evidence("hooks", methods.length);
        int started = Thread.activeCount() - threads;
        if (started > methods.length / 8) throw Fault.leaked(methods.length + " hooks left " + started + " threads running");
    }

    private void manyCycles() throws Throwable {
        expectNoGrowth("cycle", CYCLES_PER_ROUND, MAX_BYTES_PER_CYCLE, () -> {
            Callback callback = watch(adding(10));
            Hook hook = context.hook(own("cycled"), callback);
            expect("hooked", cycled(1), 11);
            hook.remove();
            expect("unhooked", cycled(1), 1);
        });
        expectFreed("callbacks of removed hooks");
    }

    /** A JIT, a cache or malloc itself grows now and then. Only a leak grows in every round. */
    private void expectNoGrowth(String unit, int perRound, int mostBytes, Context.Case step) throws Throwable {
        long least = Long.MAX_VALUE;
        long before = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < perRound; i++) {
                step.run();
                context.progress();
            }
            if (round < UNMEASURED_ROUNDS - 1) continue;
            settle();
            long after = NativeMemory.bytes();
            if (round >= UNMEASURED_ROUNDS) least = Math.min(least, (after - before) / perRound);
            before = after;
        }
        context.evidence(unit + "s", ROUNDS * perRound);
        context.evidence("native_bytes_per_" + unit, Math.max(least, 0));
        if (least > mostBytes) {
            throw Fault.leaked("native memory grew by " + least + " bytes or more for each " + unit
                    + ", in each of the last " + (ROUNDS - UNMEASURED_ROUNDS) + " rounds of " + perRound);
        }
    }

    private <T> T watch(T object) {
        watched.add(new WeakReference<>(object));
        return object;
    }

    /** The last few may lie in a cache, which does not grow. */
    private void expectFreed(String what) {
        settle();
        int kept = 0;
        for (WeakReference<Object> each : watched) kept += each.get() == null ? 0 : 1;
        int all = watched.size();
        watched.clear();
        if (kept > all / 8) throw Fault.leaked(kept + " of " + all + " " + what + " are still held after a GC");
    }

    private static void settle() {
        Heap.collectOutsideCalls();
        System.runFinalization();
        Heap.collectOutsideCalls();
    }
}
