package arthook.adapters;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.PineOptions;
import java.lang.reflect.Member;
import java.util.Map;

/** Drives Pine and its forks. Pine's names are written in full, as a fork's take their place. */
public final class PineAdapter implements Adapter {
    @Override
    public void start(Map<String, String> options) throws Exception {
        PineOptions.start(top.canyie.pine.Pine.class, top.canyie.pine.PineConfig.class, options);
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        Hook hook = top.canyie.pine.Pine.hook(target, new top.canyie.pine.callback.MethodHook() {
            @Override
            public void beforeCall(top.canyie.pine.Pine.CallFrame frame) {
                callback.before(frame.thisObject, frame.args);
            }

            @Override
            public void afterCall(top.canyie.pine.Pine.CallFrame frame) {
                if (!frame.hasThrowable()) frame.setResult(callback.after(frame.getResult()));
            }
        })::unhook;
        PineOptions.checkMode(target);
        return hook;
    }
}
