package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Fault;
import arthook.Hook;
import arthook.Promise;
import arthook.Unsupported;

/** A second hook on one method does what the framework promises. No order is asked of a stack. */
public final class SeveralHooks extends Cases {
    static int both(int x) { return x; }
    static int oldestGoes(int x) { return x; }
    static int newestGoes(int x) { return x; }

    @Override
    void cases() {
        if (context.promises(Promise.SECOND_HOOK_STACKS)) {
            stacked();
        } else if (context.promises(Promise.SECOND_HOOK_REPLACES)) {
            add("the second replaces the first", () -> {
                context.hook(own("both"), adding(10));
                context.hook(own("both"), adding(200));
                expect("the result", both(1), 201);
            });
        } else if (context.promises(Promise.SECOND_HOOK_IS_REFUSED)) {
            add("the second is refused", this::refused);
        } else {
            throw new Unsupported("the adapter promises nothing of a second hook");
        }
    }

    private void stacked() {
        add("all run", () -> {
            for (int amount : new int[] {10, 200, 3000}) context.hook(own("both"), adding(amount));
            expect("the result", both(1), 3211);
        });
        add("the oldest is removed", () -> {
            Hook oldest = context.hook(own("oldestGoes"), adding(10));
            Hook newest = context.hook(own("oldestGoes"), adding(200));
            oldest.remove();
            expect("with the newest", oldestGoes(1), 201);
            newest.remove();
            expect("with neither", oldestGoes(1), 1);
        });
        add("the newest is removed", () -> {
            context.hook(own("newestGoes"), adding(10));
            context.hook(own("newestGoes"), adding(200)).remove();
            expect("with the oldest", newestGoes(1), 11);
        });
    }

    private void refused() throws Throwable {
        context.hook(own("both"), adding(10));
        try {
            context.hook(own("both"), adding(200));
        } catch (Exception refusal) {
            expect("with the first hook", both(1), 11);
            return;
        }
        throw Fault.wrongValue("a second hook was accepted");
    }
}
