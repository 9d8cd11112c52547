package arthook;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** For the parts of a framework's API that are private, or that only some of its releases have. */
public final class Reflection {
    private Reflection() {}

    /** @throws Unsupported if the class declares no such method */
    public static Method method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException missing) {
            throw new Unsupported("there is no " + owner.getSimpleName() + "." + name);
        }
    }

    /** Throws what the method threw. */
    public static Object call(Method method, Object receiver, Object... arguments) throws Throwable {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** For an API that reports failure by returning false. */
    public static void expectDone(Object result, String what) {
        if (Boolean.FALSE.equals(result)) throw new IllegalStateException("the framework refused to " + what);
    }

    /** Null if the build has no such class. It is not initialised. */
    public static Class<?> find(String name) {
        try {
            return Class.forName(name, false, Reflection.class.getClassLoader());
        } catch (ClassNotFoundException missing) {
            return null;
        }
    }
}
