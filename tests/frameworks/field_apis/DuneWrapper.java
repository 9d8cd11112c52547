package org.example.dune;

import java.lang.reflect.Member;
import java.lang.reflect.Method;

public final class DuneWrapper {
    public static final class HookEntity {
        final Member target;
        final Method hook;

        public HookEntity(Member target, Method hook, Method backup, boolean hookIsStub) {
            this.target = target;
            this.hook = hook;
        }
    }
}
