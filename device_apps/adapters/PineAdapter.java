package arthook.adapters;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.PineOptions;
import arthook.Promise;
import arthook.Reflection;
import arthook.Replacement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Drives Pine and its forks. Pine's names are written in full, as a fork's take their place. */
public final class PineAdapter implements Adapter {
    @Override
    public void start(Map<String, String> options) throws Exception {
        PineOptions.start(top.canyie.pine.Pine.class, top.canyie.pine.PineConfig.class, options);
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        return install(target, new top.canyie.pine.callback.MethodHook() {
            @Override
            public void beforeCall(top.canyie.pine.Pine.CallFrame frame) {
                callback.before(frame.thisObject, frame.args);
            }

            @Override
            public void afterCall(top.canyie.pine.Pine.CallFrame frame) {
                if (!frame.hasThrowable()) frame.setResult(callback.after(frame.getResult()));
            }
        });
    }

    @Override
    public Hook replace(Member target, Replacement replacement) throws Exception {
        return install(target, new top.canyie.pine.callback.MethodHook() {
            @Override
            public void beforeCall(top.canyie.pine.Pine.CallFrame frame) {
                try {
                    frame.setResult(replacement.call(frame.thisObject, frame.args));
                } catch (Throwable thrown) {
                    frame.setThrowable(thrown);
                }
            }
        });
    }

    @Override
    public Object callOriginal(Member target, Object receiver, Object[] arguments) throws Throwable {
        Method invoke = Reflection.method(
                top.canyie.pine.Pine.class, "invokeOriginalMethod", Member.class, Object.class, Object[].class);
        try {
            return Reflection.call(invoke, null, target, receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    @Override
    public void deoptimise(Member method) throws Throwable {
        Method decompile = Reflection.method(top.canyie.pine.Pine.class, "decompile", Member.class, boolean.class);
        Reflection.expectDone(Reflection.call(decompile, null, method, true), "deoptimise " + method);
    }

    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_IS_DROPPED, Promise.SECOND_HOOK_STACKS, Promise.UNHOOKS_DURING_A_CALL,
                Promise.FOLLOWS_REGISTER_NATIVES, Promise.HOOKS_CORE_INTERNALS, Promise.WORKS_WHEN_DEBUGGABLE,
                Promise.HOOKS_ATOMICALLY, Promise.ORIGINAL_SEES_ITS_CALLER);
    }

    /** Up to 0.2.3 there is one overload for each kind of member, and none for Member. */
    private static Hook install(Member target, top.canyie.pine.callback.MethodHook callback) throws Exception {
        top.canyie.pine.callback.MethodHook.Unhook handle = target instanceof Method
                ? top.canyie.pine.Pine.hook((Method) target, callback)
                : top.canyie.pine.Pine.hook((Constructor<?>) target, callback);
        PineOptions.checkMode(target);
        return handle::unhook;
    }
}
