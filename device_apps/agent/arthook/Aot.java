package arthook;

import java.io.IOException;
import java.lang.reflect.Method;

/** Tells whether a method runs as code that dex2oat made, by where its entry point lies. */
public final class Aot {
    private Aot() {}

    public static boolean hasCompiled(Method method) throws IOException, IllegalAccessException {
        return new EntryPoints("[.](oat|odex)").holdThatOf(method);
    }
}
