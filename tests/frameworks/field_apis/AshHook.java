package org.example.ash;

import org.example.oak.Oak;

public abstract class AshHook {
    public interface Unhook {
        void unhook();
    }

    public static final class MethodHookParam {
        public final Object thisObject;
        public final Object[] args;
        private final Oak.CallFrame frame;

        MethodHookParam(Oak.CallFrame frame) {
            this.frame = frame;
            thisObject = frame.thisObject;
            args = frame.args;
        }

        public boolean hasThrowable() { return frame.hasThrowable(); }
        public Object getResult() { return frame.getResult(); }
        public void setResult(Object next) { frame.setResult(next); }
        public void setThrowable(Throwable next) { frame.setThrowable(next); }
    }

    protected void beforeHookedMethod(MethodHookParam call) {}

    protected void afterHookedMethod(MethodHookParam call) {}
}
