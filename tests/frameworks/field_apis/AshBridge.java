package org.example.ash;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import org.example.oak.Oak;
import org.example.oak.OakHook;

/** The whole of the Xposed API that its adapter uses, on top of Oak as Pine's is on Pine. */
public final class AshBridge {
    public static AshHook.Unhook hookMethod(Member target, AshHook callback) {
        OakHook hook = new OakHook() {
            @Override
            public void beforeCall(Oak.CallFrame frame) {
                callback.beforeHookedMethod(new AshHook.MethodHookParam(frame));
            }

            @Override
            public void afterCall(Oak.CallFrame frame) {
                callback.afterHookedMethod(new AshHook.MethodHookParam(frame));
            }
        };
        return (target instanceof Method ? Oak.hook((Method) target, hook) : Oak.hook((Constructor<?>) target, hook))::unhook;
    }

    public static Object invokeOriginalMethod(Member target, Object receiver, Object[] arguments) throws InvocationTargetException {
        return Oak.invokeOriginalMethod(target, receiver, arguments);
    }

    public static boolean deoptimizeMethod(Member method) {
        return Oak.decompile(method, true);
    }
}
