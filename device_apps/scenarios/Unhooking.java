package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Heap;
import arthook.Hook;
import arthook.Promise;
import arthook.Unsupported;

/** Removing a hook restores the method, whenever it is done, and the method can be hooked again. */
public final class Unhooking extends Cases {
    private Hook current;

    static int probe(int x) { return x; }
    static int once(int x) { return x; }
    int onInstance(int x) { return x; }
    static int uncalled(int x) { return x; }
    static int again(int x) { return x; }
    static int twice(int x) { return x; }
    static int left(int x) { return x; }
    static int right(int x) { return x; }
    static int early(int x) { return x; }
    static int late(int x) { return x; }

    @Override
    void cases() throws Throwable {
        // Skips it all if the framework cannot unhook, which a callback could not report.
        context.hook(own("probe"), adding(0)).remove();
        add("a static method", () -> {
            Hook hook = context.hook(own("once"), adding(10));
            expect("hooked", once(1), 11);
            hook.remove();
            expect("unhooked", once(1), 1);
            Heap.collectOutsideCalls();
            expect("unhooked, after a GC", once(1), 1);
        });
        add("an instance method", () -> {
            Hook hook = context.hook(own("onInstance"), adding(10));
            expect("hooked", onInstance(1), 11);
            hook.remove();
            expect("unhooked", onInstance(1), 1);
        });
        add("before any call", () -> {
            context.hook(own("uncalled"), adding(10)).remove();
            expect("unhooked", uncalled(1), 1);
        });
        add("hooking again", () -> {
            for (int amount = 10; amount <= 30; amount += 10) {
                Hook hook = context.hook(own("again"), adding(amount));
                expect("with the callback that adds " + amount, again(1), 1 + amount);
                hook.remove();
                expect("unhooked", again(1), 1);
            }
        });
        add("unhooking twice", this::removeTwice);
        add("one of two methods", () -> {
            Hook hook = context.hook(own("left"), adding(10));
            context.hook(own("right"), adding(20));
            hook.remove();
            expect("the unhooked one", left(1), 1);
            expect("the other", right(1), 21);
        });
        add("from the callback, before the original", () -> {
            context.require(Promise.UNHOOKS_DURING_A_CALL);
            current = context.hook(own("early"), new Passive() {
                @Override
                public void before(Object receiver, Object[] arguments) {
                    arguments[0] = 5;
                    unchecked(current::remove);
                }
            });
            expect("the call that unhooked", early(1), 5);
            expect("the next call", early(1), 1);
        });
        add("from the callback, after the original", () -> {
            current = context.hook(own("late"), new Passive() {
                @Override
                public Object after(Object result) {
                    unchecked(current::remove);
                    return 5;
                }
            });
            expect("the call that unhooked", late(1), 5);
            expect("the next call", late(1), 1);
        });
    }

    private void removeTwice() throws Throwable {
        Hook hook = context.hook(own("twice"), adding(10));
        hook.remove();
        try {
            hook.remove();
        } catch (Unsupported | IllegalStateException | IllegalArgumentException refusal) {
            context.evidence("second_unhook", "refused");
        }
        expect("unhooked", twice(1), 1);
        context.hook(own("twice"), adding(20));
        expect("hooked again", twice(1), 21);
    }
}
