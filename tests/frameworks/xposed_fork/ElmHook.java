package org.example.elm;

import arthook.sample.Listener;

public abstract class ElmHook implements Listener {
    public interface Unhook {
        void unhook();
    }

    public static final class MethodHookParam {
        public Object thisObject;
        public Object[] args;
        private Object result;

        public boolean hasThrowable() {
            return false;
        }

        public Object getResult() {
            return result;
        }

        public void setThrowable(Throwable thrown) {
            throw new UnsupportedOperationException(thrown);
        }

        public void setResult(Object next) {
            result = next;
        }
    }

    protected void beforeHookedMethod(MethodHookParam call) {}

    protected void afterHookedMethod(MethodHookParam call) {}

    @Override
    public final void before(Object receiver, Object[] arguments) {
        MethodHookParam call = new MethodHookParam();
        call.thisObject = receiver;
        call.args = arguments;
        beforeHookedMethod(call);
    }

    @Override
    public final Object after(Object result) {
        MethodHookParam call = new MethodHookParam();
        call.result = result;
        afterHookedMethod(call);
        return call.result;
    }
}
