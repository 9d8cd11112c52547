package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Fault;
import arthook.Heap;
import java.lang.reflect.Member;
import java.util.concurrent.Callable;

/** A hook lasts although its caller keeps neither the Method, the callback nor the handle. */
public final class Lifetime extends Cases {
    /** A weak table drops its entry at one GC, and what the entry held goes at a later one. */
    private static final int ROUNDS = 3;

    static final class Box {
        final int value;

        Box(int value) {
            this.value = value;
        }
    }

    static final class Others {
        static int a0() { return 0; }
        static int a1() { return 0; }
        static int a2() { return 0; }
        static int b0() { return 0; }
        static int b1() { return 0; }
        static int b2() { return 0; }
        static int c0() { return 0; }
        static int c1() { return 0; }
        static int c2() { return 0; }
    }

    static int plain(int x) { return x; }
    int onInstance(int x) { return x; }

    @Override
    void cases() {
        add("static", () -> check("a", () -> own("plain"), () -> plain(1)));
        add("instance", () -> check("b", () -> own("onInstance"), () -> onInstance(1)));
        add("constructor", () -> check("c", () -> Box.class.getDeclaredConstructor(int.class), () -> new Box(1).value));
    }

    private void check(String others, Callable<Member> target, Callable<Integer> call) throws Throwable {
        hookAndForget(target);
        for (int round = 0; round < ROUNDS; round++) {
            Heap.collectOutsideCalls();
            System.runFinalization();
            // Weak tables clear out only when they are next used.
            context.hook(named(Others.class, others + round), new Passive());
            Heap.collectOutsideCalls();
            int result = call.call();
            if (result == 1) throw Fault.hookMissed("the hook was gone after " + 2 * (round + 1) + " GCs");
            expect("the result", result, 42);
        }
    }

    // In a frame of its own, so that no register keeps any of them alive.
    private void hookAndForget(Callable<Member> target) throws Throwable {
        context.hook(target.call(), new Passive() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                arguments[0] = 42;
            }
        });
    }
}
