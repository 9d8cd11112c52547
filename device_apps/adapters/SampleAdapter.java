package arthook.adapters;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.Promise;
import arthook.Unsupported;
import arthook.sample.Hooks;
import arthook.sample.Listener;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Drives the samples. */
public final class SampleAdapter implements Adapter {
    @Override
    public void start(Map<String, String> options) {
        Hooks.start();
    }

    @Override
    public Hook hook(Member target, Callback callback) throws Exception {
        if (Proxy.isProxyClass(target.getDeclaringClass())) {
            throw new Unsupported("the samples do not hook proxy methods");
        }
        if (target.getDeclaringClass().isInterface() && !Modifier.isStatic(target.getModifiers())) {
            throw new Unsupported("the samples do not hook default methods, of which ART gives each class a copy");
        }
        if (target.getDeclaringClass() == String.class && !(target instanceof Method)) {
            throw new Unsupported("the samples do not hook constructors of String, which ART never calls");
        }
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

    /** No more: their backup keeps its first JNI entry, they box with valueOf, and a debuggable VM passes them by. */
    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_REACHES_CALLER, Promise.SECOND_HOOK_REPLACES, Promise.UNHOOKS_DURING_A_CALL,
                Promise.HOOKS_ATOMICALLY);
    }
}
