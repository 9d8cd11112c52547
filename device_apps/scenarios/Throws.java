package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Callback;
import arthook.Fault;
import arthook.Heap;
import arthook.Promise;
import arthook.Trap;
import java.lang.reflect.Member;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;

/** After a throw from any part of a hooked call, no monitor, guard or pending exception is left. */
public final class Throws extends Cases {
    private enum Source {
        ORIGINAL("the original"), BEFORE("the callback, before"), AFTER("the callback, after");

        final String title;

        Source(String title) {
            this.title = title;
        }
    }

    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static final class Box {
        final int value;

        Box(int x) {
            value = work(x);
        }
    }

    static final class Native {
        static native int victim(int x);

        /** The native body calls this. */
        static void inside() {
            reach(Source.ORIGINAL);
        }
    }

    private static Source source;
    private static Planned planned;
    private final Set<Member> hooked = new HashSet<>();
    private int entered;

    static int plain(int x) { return work(x); }
    int onInstance(int x) { return work(x); }
    synchronized int locked(int x) { return work(x); }
    static synchronized int lockedStatic(int x) { return work(x); }

    static int work(int x) {
        reach(Source.ORIGINAL);
        return x;
    }

    /** A new exception each time, as making one walks the stack through the framework's frames. */
    private static void reach(Source here) {
        if (source != here) return;
        planned = new Planned();
        throw planned;
    }

    @Override
    void cases() {
        each("static", () -> own("plain"), () -> plain(1));
        each("instance", () -> own("onInstance"), () -> onInstance(1));
        each("constructor", () -> Box.class.getDeclaredConstructor(int.class), () -> new Box(1).value);
        each("synchronized", () -> own("locked"), () -> locked(1));
        each("static synchronized", () -> own("lockedStatic"), () -> lockedStatic(1));
        each("native", () -> {
            Trap.load();
            if (!hooked.contains(named(Native.class, "victim"))) Trap.bindVictim(Native.class);
            return named(Native.class, "victim");
        }, () -> Native.victim(1));
    }

    private void each(String kind, Callable<Member> target, Callable<Integer> call) {
        for (Source from : Source.values()) {
            add(kind + ": from " + from.title, () -> check(target.call(), call, from));
        }
    }

    private void check(Member target, Callable<Integer> call, Source from) throws Throwable {
        source = null;
        planned = null;
        Integer usual = call.call();
        if (hooked.add(target)) context.hook(target, throwing());
        Planned caught = null;
        Integer result = null;
        source = from;
        try {
            result = call.call();
        } catch (Planned thrown) {
            caught = thrown;
        } finally {
            source = null;
        }
        if (planned == null) throw Fault.hookMissed("the call never reached " + from.title);
        if (from == Source.ORIGINAL || context.promises(Promise.CALLBACK_THROW_REACHES_CALLER)) {
            if (caught != planned) throw Fault.wrongValue("the exception did not reach the caller");
        } else if (caught != null && context.promises(Promise.CALLBACK_THROW_IS_DROPPED)) {
            throw Fault.wrongValue("the callback's exception reached the caller");
        }
        if (caught == null) expect("the result, with the exception dropped", result, usual);
        if (Thread.holdsLock(this) || Thread.holdsLock(Throws.class)) {
            throw Fault.leaked("the method's monitor is still held after the throw");
        }
        int before = entered;
        expect("the next call's result", call.call(), usual);
        if (entered != before + 1) throw Fault.hookMissed("the callback did not run on the call after the throw");
        Heap.collectOutsideCalls();
    }

    private Callback throwing() {
        return new Callback() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                entered++;
                reach(Source.BEFORE);
            }

            @Override
            public Object after(Object result) {
                reach(Source.AFTER);
                return result;
            }
        };
    }
}
