package org.example.dune;

import arthook.sample.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;

/** The shape of SandHook's API under other names. */
public final class Dune {
    public interface HookModeCallBack {}

    private static final Set<Member> HOOKED = new HashSet<>();

    static {
        Field.start();
    }

    public static synchronized void hook(DuneWrapper.HookEntity entity) throws Exception {
        if (!HOOKED.add(entity.target)) throw new Exception("it is hooked already");
        Field.redirect(entity.target, entity.hook);
    }

    public static Object callOriginMethod(Member target, Method backup, Object receiver, Object[] arguments) throws Throwable {
        return Field.original(target, receiver, arguments);
    }
}
