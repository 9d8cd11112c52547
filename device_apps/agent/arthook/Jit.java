package arthook;

import java.io.IOException;
import java.lang.reflect.Method;

/** Tells whether a method runs as code that the JIT made, by where its entry point lies. */
public final class Jit {
    private final EntryPoints code = new EntryPoints("jit-(code-)?cache");

    public Jit() throws IOException, ReflectiveOperationException {
        if (code.isEmpty()) throw new Unsupported("this runtime has no JIT");
    }

    public static boolean canBeSeen() {
        return EntryPoints.canBeRead();
    }

    public static long artMethodOf(Method method) {
        return EntryPoints.artMethodOf(method);
    }

    public static long entryOf(Method method) throws IllegalAccessException {
        return EntryPoints.of(method);
    }

    public boolean hasCompiled(Method method) throws IllegalAccessException {
        return code.holdThatOf(method);
    }
}
