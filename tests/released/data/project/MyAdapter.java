package example;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.sample.Hooks;
import arthook.sample.Listener;
import java.lang.reflect.Member;
import java.util.Map;

/** Drives a framework through its public API. Here the samples stand in for yours. */
public final class MyAdapter implements Adapter {
    @Override
    public void start(Map<String, String> options) {
        Hooks.start();
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        Hooks.hook(target, new Listener() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                callback.before(receiver, arguments);
            }

            @Override
            public Object after(Object result) {
                return callback.after(result);
            }
        });
        return () -> Hooks.unhook(target);
    }
}
