package arthook.generated;

import arthook.Loaders;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** A second copy of a printed test's nested classes, under the same names in another class loader. */
public final class Twin {
    /** No framework promises to survive the unloading of a class that it has hooked. */
    private static final List<ClassLoader> KEPT = new ArrayList<>();

    private final ClassLoader loader;

    public Twin(Class<?> test) throws Exception {
        ClassLoader hiding = new ClassLoader(test.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
                if (name.startsWith(test.getName() + "$")) throw new ClassNotFoundException(name);
                return super.loadClass(name, resolves);
            }
        };
        loader = Loaders.again(test, null, hiding);
        KEPT.add(loader);
    }

    public Class<?> of(Class<?> type) throws ClassNotFoundException {
        return type.isPrimitive() ? type : Class.forName(type.getName(), false, loader);
    }

    public Method of(Method method) throws ReflectiveOperationException {
        return owner(method).getDeclaredMethod(method.getName(), of(method.getParameterTypes()));
    }

    public Constructor<?> of(Constructor<?> constructor) throws ReflectiveOperationException {
        return owner(constructor).getDeclaredConstructor(of(constructor.getParameterTypes()));
    }

    private Class<?> owner(Member member) throws ClassNotFoundException {
        return of(member.getDeclaringClass());
    }

    private Class<?>[] of(Class<?>[] types) throws ClassNotFoundException {
        for (int i = 0; i < types.length; i++) types[i] = of(types[i]);
        return types;
    }
}
