package arthook;

import java.io.OutputStream;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;

/** The framework once more, with its own classes and libraries. It shares only the boot class path with the first. */
public final class SecondCopy {
    private final ClassLoader loader;
    private final Object adapter;

    /**
     * @param libraries a folder with copies of the build's, as ART loads one file for only one class loader
     * @throws Unsupported if the framework refuses to start twice
     */
    public SecondCopy(Context context, String libraries) throws Throwable {
        loader = Loaders.again(SecondCopy.class, libraries, Object.class.getClassLoader());
        Reflection.call(Reflection.method(twin(Event.class), "sendTo", OutputStream.class), null, Agent.host);
        adapter = loader.loadClass(context.text("adapter")).getConstructor().newInstance();
        try {
            Reflection.call(twin(Adapter.class).getMethod("start", Map.class), adapter, context.adapterOptions());
        } catch (Exception | LinkageError refusal) {
            throw new Unsupported("a second copy of the framework does not start: " + refusal);
        }
    }

    public void hook(Member target, Callback callback) throws Throwable {
        Object theirs = Proxy.newProxyInstance(loader, new Class<?>[] {twin(Callback.class)}, (self, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) return byIdentity(self, method, arguments);
            Method ours = Callback.class.getMethod(method.getName(), method.getParameterTypes());
            return Reflection.call(ours, callback, arguments);
        });
        Reflection.call(twin(Adapter.class).getMethod("hook", Member.class, twin(Callback.class)), adapter, target, theirs);
    }

    /** A framework may keep its callbacks in a set, or log them. */
    private static Object byIdentity(Object self, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "equals": return self == arguments[0];
            case "hashCode": return System.identityHashCode(self);
            default: return self.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(self));
        }
    }

    private Class<?> twin(Class<?> type) throws ClassNotFoundException {
        return loader.loadClass(type.getName());
    }
}
