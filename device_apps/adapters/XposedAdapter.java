package arthook.adapters;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.PineOptions;
import java.lang.reflect.Member;
import java.util.Map;

/** Drives the Xposed API. Its names are written in full, as a fork's take their place. */
public final class XposedAdapter implements Adapter {
    @Override
    public void start(Map<String, String> options) throws Exception {
        Class<?> pine = null;
        try {
            pine = Class.forName("top.canyie.pine.Pine");
        } catch (ClassNotFoundException notOnPine) {
            if (!options.isEmpty()) throw new IllegalArgumentException("only Pine has a hook mode");
        }
        if (pine != null) PineOptions.start(pine, Class.forName("top.canyie.pine.PineConfig"), options);
        // Aliuhook loads its library as this class is initialised.
        Class.forName("de.robv.android.xposed.XposedBridge");
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        Hook hook = de.robv.android.xposed.XposedBridge.hookMethod(target, new de.robv.android.xposed.XC_MethodHook() {
            @Override
            protected void beforeHookedMethod(MethodHookParam call) {
                callback.before(call.thisObject, call.args);
            }

            @Override
            protected void afterHookedMethod(MethodHookParam call) {
                if (!call.hasThrowable()) call.setResult(callback.after(call.getResult()));
            }
        })::unhook;
        PineOptions.checkMode(target);
        return hook;
    }
}
