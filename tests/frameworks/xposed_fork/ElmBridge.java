package org.example.elm;

import arthook.sample.Hooks;
import java.lang.reflect.Member;

/** The shape of the Xposed API under other names, over the sample. It starts as Aliuhook does. */
public final class ElmBridge {
    static {
        Hooks.start();
    }

    public static ElmHook.Unhook hookMethod(Member target, ElmHook callback) {
        try {
            Hooks.hook(target, callback);
        } catch (ClassNotFoundException error) {
            throw new IllegalStateException(error);
        }
        return () -> Hooks.unhook(target);
    }
}
