package arthook.stubs;

import arthook.Adapter;
import arthook.Callback;
import arthook.Hook;
import arthook.Replacement;
import arthook.Unsupported;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** For a framework that only redirects a method and gives a way to its original. */
public abstract class AroundAdapter implements Adapter {
    /** By name, as to keep a Member would hide a framework that needs its caller to. */
    private final Map<String, Interception> installed = new ConcurrentHashMap<>();

    /** Sends the target's calls to the interception, and fills in its fields. */
    protected abstract void install(Member target, Interception interception) throws Throwable;

    @Override
    public final Hook hook(Member target, Callback callback) throws Throwable {
        Interception interception = new Interception(target);
        return begin(target, interception, (receiver, arguments) -> {
            callback.before(receiver, arguments);
            return callback.after(interception.original.call(receiver, arguments));
        });
    }

    @Override
    public final Hook replace(Member target, Replacement replacement) throws Throwable {
        return begin(target, new Interception(target), replacement);
    }

    @Override
    public final Object callOriginal(Member target, Object receiver, Object[] arguments) throws Throwable {
        return installed.get(nameOf(target)).original.call(receiver, arguments);
    }

    private Hook begin(Member target, Interception interception, Replacement body) throws Throwable {
        String name = nameOf(target);
        interception.body = body;
        install(target, interception);
        installed.put(name, interception);
        return () -> {
            if (interception.removal == null) throw new Unsupported("the framework cannot remove a hook");
            interception.removal.remove();
            installed.remove(name, interception);
        };
    }

    /** Without its modifiers, which some frameworks change. */
    private static String nameOf(Member target) {
        Class<?>[] parameters = target instanceof Method
                ? ((Method) target).getParameterTypes() : ((Constructor<?>) target).getParameterTypes();
        // A bridge differs from its method in the result alone.
        Class<?> result = target instanceof Method ? ((Method) target).getReturnType() : null;
        return System.identityHashCode(target.getDeclaringClass()) + target.getName() + Arrays.toString(parameters) + result;
    }
}
