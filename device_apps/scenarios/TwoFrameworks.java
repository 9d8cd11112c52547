package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Fault;
import arthook.Heap;
import arthook.Promise;
import arthook.SecondCopy;
import arthook.Unsupported;
import java.util.concurrent.Callable;

/** Two modules each bring their own copy of the framework into one process. */
public final class TwoFrameworks extends Cases {
    private SecondCopy second;

    static int early(int x) { return x; }
    static int late(int x) { return x; }
    static int ofSecond(int x) { return x; }
    static int spare(int x) { return x; }
    static int shared(int x) { return x; }
    int sharedOnInstance(int x) { return x; }

    @Override
    void cases() throws Throwable {
        context.hook(own("early"), adding(10));
        expect("with one copy", early(1), 11);
        second = new SecondCopy(context, context.text("second_libraries"));
        add("each hooks its own methods", () -> {
            Unsupported refusal = hookUntouched("ofSecond");
            context.hook(own("late"), adding(10));
            Heap.collectOutsideCalls();
            expectRun("the first copy's earlier hook", early(1), 11);
            expectRun("the first copy's later hook", late(1), 11);
            expectRun("the second copy's hook", ofSecond(1), refusal == null ? 201 : 1);
            if (refusal != null) throw refusal;
        });
        add("both hook one method", () -> {
            both("shared", () -> shared(1));
            both("sharedOnInstance", () -> sharedOnInstance(1));
            Unsupported refusal = hookUntouched("spare");
            if (refusal != null) throw refusal;
        });
    }

    /** Returns null, or the reason to skip: a second copy that refuses this has shown nothing. */
    private Unsupported hookUntouched(String name) throws Throwable {
        try {
            second.hook(own(name), adding(200));
            return null;
        } catch (Exception refusal) {
            return new Unsupported("a second copy of the framework does not hook a method that has no hook: " + refusal);
        }
    }

    private void both(String name, Callable<Integer> call) throws Throwable {
        context.hook(own(name), adding(10));
        expectRun("the first copy's hook", call.call(), 11);
        if (!isAccepted(() -> second.hook(own(name), adding(200)))) {
            expectRun("the first copy's hook, after the second's was refused", call.call(), 11);
            return;
        }
        for (int round = 0; round < 2; round++) {
            int result = call.call();
            if (result == 201 && !context.promises(Promise.SECOND_HOOK_REPLACES)) {
                throw Fault.hookMissed("the second copy's hook was accepted, and the first copy's no longer runs");
            }
            if (result == 1 || result == 11) throw Fault.hookMissed("the second copy's hook was accepted, and does not run");
            if (result != 201) expect("the result under both hooks", result, 211);
            Heap.collectOutsideCalls();
        }
    }

    private static void expectRun(String hook, int result, int expected) {
        if (result == 1 && expected != 1) throw Fault.hookMissed(hook + " did not run");
        expect("the result under " + hook, result, expected);
    }
}
