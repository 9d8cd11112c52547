package arthook.scenarios;

import arthook.Callback;
import arthook.Context;
import arthook.Recorder;
import arthook.Scenario;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** A scenario of independent cases. Each hooks methods of its own, as some frameworks cannot unhook. */
abstract class Cases implements Scenario {
    /** A callback that changes nothing, to override a part of. */
    static class Passive implements Callback {
        @Override
        public void before(Object receiver, Object[] arguments) {}

        @Override
        public Object after(Object result) {
            return result;
        }
    }

    Context context;

    @Override
    public final void run(Context context) throws Throwable {
        this.context = context;
        cases();
    }

    abstract void cases() throws Throwable;

    final void add(String name, Context.Case body) {
        context.runIsolatedCase(name, body);
    }

    final Method own(String name) throws NoSuchMethodException {
        return named(getClass(), name);
    }

    final Recorder record(Member target) throws Throwable {
        Recorder recorder = new Recorder();
        context.hook(target, recorder);
        return recorder;
    }

    /** Twice, as ART resolves much on a first call, and may undo a hook as it does. */
    final Recorder expectHooked(Member target, Callable<?> call, Object expected) throws Throwable {
        Recorder recorder = record(target);
        for (int round = 1; round <= 2; round++) {
            Recorder.expect("the result", call.call(), expected);
            recorder.expectCalls(round, round);
        }
        return recorder;
    }

    /** For a hook that a framework may refuse, by any exception. One that it accepts must run. */
    final boolean isAccepted(Context.Case hooking) throws Throwable {
        try {
            hooking.run();
            return true;
        } catch (Exception refusal) {
            context.evidence("refusal", refusal.getMessage());
            return false;
        }
    }

    static Callback adding(int amount) {
        return new Passive() {
            @Override
            public Object after(Object result) {
                return (Integer) result + amount;
            }
        };
    }

    static Method named(Class<?> owner, String name) throws NoSuchMethodException {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) return method;
        }
        throw new NoSuchMethodException(name);
    }

    /** For a call inside a callback, which may throw nothing checked. */
    static void unchecked(Context.Case body) {
        try {
            body.run();
        } catch (RuntimeException | Error thrown) {
            throw thrown;
        } catch (Throwable thrown) {
            throw new IllegalStateException(thrown);
        }
    }
}
