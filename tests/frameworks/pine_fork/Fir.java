package org.example.fir;

import arthook.sample.Hooks;
import arthook.sample.Listener;
import java.lang.reflect.Member;
import org.example.fir.callback.FirHook;

/** The shape of Pine's API under other names, over the sample. */
public final class Fir {
    public static final class HookRecord {}

    public static final class CallFrame {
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

    public static void ensureInitialized() {
        Hooks.start();
    }

    public static void setHookMode(int mode) {
        android.util.Log.i("Fir", "hook mode " + mode);
    }

    public static FirHook.Unhook hook(Member target, FirHook callback) {
        try {
            Hooks.hook(target, new Listener() {
                @Override
                public void before(Object receiver, Object[] arguments) {
                    CallFrame frame = new CallFrame();
                    frame.thisObject = receiver;
                    frame.args = arguments;
                    callback.beforeCall(frame);
                }

                @Override
                public Object after(Object result) {
                    CallFrame frame = new CallFrame();
                    frame.result = result;
                    callback.afterCall(frame);
                    return frame.result;
                }
            });
        } catch (ClassNotFoundException error) {
            throw new IllegalStateException(error);
        }
        return () -> Hooks.unhook(target);
    }
}
