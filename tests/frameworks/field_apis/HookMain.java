package org.example.yahfa;

import arthook.sample.Field;
import arthook.sample.Mistake;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** The shape of YAHFA's API: the target runs a static hook, and a static backup runs the original. */
public final class HookMain {
    static {
        Field.start();
    }

    public static void backupAndHook(Object target, Method hook, Method backup) {
        Member member = (Member) target;
        if (Mistake.is("return-check-reversed") && target instanceof Method
                && !((Method) target).getReturnType().isAssignableFrom(hook.getReturnType())) {
            throw new IllegalArgumentException("incompatible return types");
        }
        Field.hook(backup, (none, all) -> Field.originalOfJoined(member, all));
        Field.redirect(member, hook);
    }
}
