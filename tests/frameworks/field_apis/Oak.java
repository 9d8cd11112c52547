package org.example.oak;

import arthook.sample.Field;
import arthook.sample.Hooks;
import arthook.sample.Mistake;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The shape of Pine's first API, which had no hook(Member), and the way in which it stacks hooks. */
public final class Oak {
    public static final class HookRecord {
        final List<OakHook> callbacks = new CopyOnWriteArrayList<>();
    }

    public static final class CallFrame {
        public Object thisObject;
        public Object[] args;
        Object result;
        Throwable thrown;
        boolean isAnswered;

        public boolean hasThrowable() { return thrown != null; }
        public Object getResult() { return result; }

        public void setResult(Object next) {
            result = next;
            thrown = null;
            isAnswered = next != null || !Mistake.is("null-is-no-answer");
        }

        public void setThrowable(Throwable next) {
            boolean isChecked = !(next instanceof RuntimeException);
            thrown = isChecked && Mistake.is("checked-exception-wrapped") ? new RuntimeException(next) : next;
            isAnswered = true;
        }
    }

    private static final Map<Member, HookRecord> RECORDS = new ConcurrentHashMap<>();

    public static void ensureInitialized() { Field.start(); }
    public static OakHook.Unhook hook(Method target, OakHook callback) { return add(target, callback); }
    public static OakHook.Unhook hook(Constructor<?> target, OakHook callback) { return add(target, callback); }

    public static boolean decompile(Member method, boolean disableJit) {
        Mistake.DEOPTIMISED.add(method);
        if (!Mistake.is("deoptimises-nothing")) Field.deoptimise(method);
        return true;
    }

    public static Object invokeOriginalMethod(Member target, Object receiver, Object[] arguments) throws InvocationTargetException {
        try {
            if (Mistake.is("original-runs-callbacks")) return ((Method) target).invoke(receiver, arguments);
            return Field.original(target, receiver, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    private static synchronized OakHook.Unhook add(Member target, OakHook callback) {
        if (!RECORDS.containsKey(target)) RECORDS.put(target, new HookRecord());
        List<OakHook> callbacks = RECORDS.get(target).callbacks;
        callbacks.add(callback);
        Field.hook(target, (receiver, arguments) -> call(target, callbacks.toArray(new OakHook[0]), receiver, arguments));
        return () -> {
            callbacks.remove(callback);
            if (callbacks.isEmpty() && !Mistake.is("no-callbacks-left") || Mistake.is("unhook-takes-all")) Hooks.unhook(target);
        };
    }

    private static Object call(Member target, OakHook[] callbacks, Object receiver, Object[] arguments) throws Throwable {
        if (OakConfig.debug && Mistake.is("logs-arguments")) java.util.Arrays.toString(arguments);
        if (Mistake.is("no-callbacks-left")) callbacks[0].hashCode();
        CallFrame frame = new CallFrame();
        frame.thisObject = receiver;
        frame.args = arguments;
        int begun = 0;
        while (begun < callbacks.length && !frame.isAnswered) {
            try {
                callbacks[begun++].beforeCall(frame);
            } catch (RuntimeException | Error dropped) {
                frame.isAnswered = Mistake.is("throw-skips-original");
            }
            if (Mistake.is("first-callback-only")) break;
        }
        if (!frame.isAnswered) {
            try {
                frame.result = Field.original(target, receiver, arguments);
            } catch (Throwable thrown) {
                frame.thrown = Mistake.is("exception-stays-wrapped") ? new InvocationTargetException(thrown) : thrown;
            }
        }
        while (begun > 0) {
            try {
                callbacks[--begun].afterCall(frame);
            } catch (RuntimeException | Error dropped) {
                if (Mistake.is("callback-throw-escapes")) throw dropped;
            }
        }
        if (frame.thrown != null) throw frame.thrown;
        return frame.result;
    }
}
