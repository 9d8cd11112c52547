package arthook.adapters;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.PineOptions;
import arthook.Promise;
import arthook.Reflection;
import arthook.Replacement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Drives the Xposed API. Its names are written in full, as a fork's take their place. */
public final class XposedAdapter implements Adapter {
    private Class<?> bridge;

    @Override
    public void start(Map<String, String> options) throws Exception {
        Class<?> pine = Reflection.find("top.canyie.pine.Pine");
        if (pine != null) {
            PineOptions.start(pine, Class.forName("top.canyie.pine.PineConfig"), options);
        } else if (!options.isEmpty()) {
            throw new IllegalArgumentException("only Pine has a hook mode");
        }
        // Aliuhook loads its library as this class is initialised.
        bridge = Class.forName("de.robv.android.xposed.XposedBridge");
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        return install(target, new de.robv.android.xposed.XC_MethodHook() {
            @Override
            protected void beforeHookedMethod(MethodHookParam call) {
                callback.before(call.thisObject, call.args);
            }

            @Override
            protected void afterHookedMethod(MethodHookParam call) {
                if (!call.hasThrowable()) call.setResult(callback.after(call.getResult()));
            }
        });
    }

    @Override
    public Hook replace(Member target, Replacement replacement) throws Exception {
        return install(target, new de.robv.android.xposed.XC_MethodHook() {
            @Override
            protected void beforeHookedMethod(MethodHookParam call) {
                try {
                    call.setResult(replacement.call(call.thisObject, call.args));
                } catch (Throwable thrown) {
                    call.setThrowable(thrown);
                }
            }
        });
    }

    @Override
    public Object callOriginal(Member target, Object receiver, Object[] arguments) throws Throwable {
        Method invoke = Reflection.method(bridge, "invokeOriginalMethod", Member.class, Object.class, Object[].class);
        try {
            return Reflection.call(invoke, null, target, receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    @Override
    public void deoptimise(Member method) throws Throwable {
        Method deoptimize = Reflection.method(bridge, "deoptimizeMethod", Member.class);
        Reflection.expectDone(Reflection.call(deoptimize, null, method), "deoptimise " + method);
    }

    /** Xposed's makers declined ORIGINAL_SEES_ITS_CALLER. */
    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_IS_DROPPED, Promise.SECOND_HOOK_STACKS, Promise.UNHOOKS_DURING_A_CALL,
                Promise.FOLLOWS_REGISTER_NATIVES, Promise.HOOKS_CORE_INTERNALS, Promise.WORKS_WHEN_DEBUGGABLE,
                Promise.HOOKS_ATOMICALLY);
    }

    private static Hook install(Member target, de.robv.android.xposed.XC_MethodHook callback) throws Exception {
        Hook hook = de.robv.android.xposed.XposedBridge.hookMethod(target, callback)::unhook;
        PineOptions.checkMode(target);
        return hook;
    }
}
