package arthook;

import java.io.File;
import java.net.URL;
import java.util.Collections;

/** Loads classes a second time, under the same names. */
public final class Loaders {
    private Loaders() {}

    /**
     * A loader of all that lies on the class path of {@code type}, in the shell or in an app.
     *
     * @param libraries a folder of native libraries, or null
     */
    public static ClassLoader again(Class<?> type, String libraries, ClassLoader parent) throws Exception {
        StringBuilder archives = new StringBuilder();
        for (URL dex : Collections.list(type.getClassLoader().getResources("classes.dex"))) {
            if (archives.length() > 0) archives.append(File.pathSeparator);
            archives.append(new URL(dex.getPath().substring(0, dex.getPath().lastIndexOf('!'))).toURI().getPath());
        }
        return (ClassLoader) Class.forName("dalvik.system.PathClassLoader")
                .getConstructor(String.class, String.class, ClassLoader.class)
                .newInstance(archives.toString(), libraries, parent);
    }
}
