package org.example.yew;

import arthook.sample.Field;
import arthook.sample.Hooks;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;

/** The shape of the Hooker of LSPlant's tests, where doHook and doUnhook are native. */
public class Hooker {
    static class MethodCallback {}

    private static final Set<Member> HOOKED = new HashSet<>();

    static {
        Field.start();
    }

    private Hooker() {}

    private Method doHook(Member target, Method callback) {
        if (!HOOKED.add(target)) return null;
        Field.hook(target, (receiver, arguments) -> {
            try {
                return callback.invoke(this, (Object) Field.joined(target, receiver, arguments));
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        });
        return Field.backupOf(target);
    }

    private boolean doUnhook(Member target) {
        if (!HOOKED.remove(target)) return false;
        Hooks.unhook(target);
        return true;
    }

    static boolean deoptimize(Member method) {
        Field.deoptimise(method);
        return true;
    }
}
