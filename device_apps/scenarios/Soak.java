package arthook.scenarios;

import static arthook.Recorder.expect;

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
    /** Six rounds go past the 51,200 entries of ART's tables of global and of weak references. */
    private static final int CALLS_PER_ROUND = 10_000;
    private static final int CYCLES_PER_ROUND = 60;
    /** Less than the smallest object, or the smallest block that malloc gives. */
    private static final int MAX_BYTES_PER_CALL = 6;
    private static final int MAX_BYTES_PER_CYCLE = 2048;
    private static final int WATCHED_CALLS = 200;
    /** A history of the last calls lets go of older ones. This many leave room in those tables. */
    private static final int MAX_CALLS_TO_LET_GO = 12_800;

    /** With no stack trace, which would be slow, and is the matter of another scenario. */
    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    private final List<WeakReference<Object>> watched = new ArrayList<>();
    private boolean isWatching;

    Object echo(Object first, Object second) { return second; }
    Object watchedEcho(Object first, Object second) { return new Object[] {second}; }
    void fail(Object argument, Planned planned) { throw planned; }
    void watchedFail(Object argument, Planned planned) { throw planned; }
    void failInCallback(Object argument, Planned planned) {}
    static int cycled(int x) { return x; }

    @Override
    void cases() {
        add("objects of past calls are freed", this::pastCalls);
        add("many calls", this::manyCalls);
        add("objects of past throws are freed", this::pastThrows);
        add("many throws", this::manyThrows);
        add("many hooks", this::manyHooks);
        add("many cycles", this::manyCycles);
    }

    private void pastCalls() throws Throwable {
        Recorder recorder = record(own("watchedEcho"));
        int calls = expectLetGo("receivers, arguments and results of past calls",
                () -> watch(watch(new Soak()).watchedEcho(watch(new Object()), watch(new int[1]))));
        recorder.expectCalls(calls, calls);
    }

    private void manyCalls() throws Throwable {
        Recorder recorder = record(own("echo"));
        int calls = new Growth("call", CALLS_PER_ROUND, MAX_BYTES_PER_CALL).expectToLevelOff(context, () -> {
            Object sent = new Object();
            expect("the result", echo("first", sent), sent);
        });
        recorder.expectCalls(calls, calls);
    }

    private void pastThrows() throws Throwable {
        Recorder recorder = record(own("watchedFail"));
        int calls = expectLetGo("receivers, arguments and exceptions of calls whose original threw", () -> {
            Planned planned = watch(new Planned());
            expect("what was thrown", caught(() -> watch(new Soak()).watchedFail(watch(new Object()), planned)), planned);
        });
        recorder.expectCalls(calls, 0);
        context.hook(own("failInCallback"), new Passive() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                throw (Planned) arguments[1];
            }
        });
        expectLetGo("receivers, arguments and exceptions of calls whose callback threw",
                () -> caught(() -> watch(new Soak()).failInCallback(watch(new Object()), watch(new Planned()))));
    }

    private void manyThrows() throws Throwable {
        Recorder recorder = record(own("fail"));
        int calls = new Growth("throw", CALLS_PER_ROUND, MAX_BYTES_PER_CALL).expectToLevelOff(context, () -> {
            Planned planned = new Planned();
            expect("what was thrown", caught(() -> fail("first", planned)), planned);
        });
        recorder.expectCalls(calls, 0);
    }

    private static Planned caught(Runnable call) {
        try {
            call.run();
            return null;
        } catch (Planned thrown) {
            return thrown;
        }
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
        Context.Case cycle = () -> {
            Hook hook = context.hook(own("cycled"), watch(adding(10)));
            expect("hooked", cycled(1), 11);
            hook.remove();
            expect("unhooked", cycled(1), 1);
        };
        repeatWatched(CYCLES_PER_ROUND, cycle);
        new Growth("cycle", CYCLES_PER_ROUND, MAX_BYTES_PER_CYCLE).expectToLevelOff(context, cycle);
        expectFreed("callbacks of removed hooks");
    }

    /** Returns how many calls it made. */
    private int expectLetGo(String what, Context.Case call) throws Throwable {
        repeatWatched(WATCHED_CALLS, call);
        int calls = WATCHED_CALLS;
        for (; isMuchKept() && calls < MAX_CALLS_TO_LET_GO; calls *= 2) repeat(calls, call);
        expectFreed(what);
        return calls;
    }

    private void repeatWatched(int times, Context.Case step) throws Throwable {
        watched.clear();
        isWatching = true;
        repeat(times, step);
        isWatching = false;
    }

    private void repeat(int times, Context.Case step) throws Throwable {
        for (int i = 0; i < times; i++) {
            step.run();
            context.progress();
        }
    }

    private <T> T watch(T object) {
        if (isWatching) watched.add(new WeakReference<>(object));
        return object;
    }

    private void expectFreed(String what) {
        if (isMuchKept()) throw Fault.leaked(kept() + " of " + watched.size() + " " + what + " are still held after a GC");
    }

    /** A few may lie in a cache, which does not grow. */
    private boolean isMuchKept() {
        Growth.settle();
        return kept() > watched.size() / 8;
    }

    private int kept() {
        int kept = 0;
        for (WeakReference<Object> each : watched) kept += each.get() == null ? 0 : 1;
        return kept;
    }
}
