package arthook;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Loads a victim in a class loader of its own, so that it is new to the heap and the framework. */
final class VictimLoader {
    /** No framework promises to survive the unloading of a class that it has hooked. */
    private static final List<Victim> LOADED = new ArrayList<>();

    private static byte[] dex;

    private VictimLoader() {}

    static synchronized Victim load(Context context, String className) throws Exception {
        Class<?> type = newLoader(context).loadClass(className);
        try {
            Victim victim = (Victim) type.getConstructor().newInstance();
            LOADED.add(victim);
            return victim;
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() instanceof Unsupported ? (Unsupported) thrown.getCause() : thrown;
        }
    }

    static synchronized void loadAndDrop(Context context) throws Exception {
        newLoader(context).loadClass("arthook.victims.RaceVictim").getConstructor().newInstance();
    }

    private static ClassLoader newLoader(Context context) throws Exception {
        String path = context.text("victims_dex");
        ClassLoader parent = VictimLoader.class.getClassLoader();
        try {
            return (ClassLoader) Class.forName("dalvik.system.InMemoryDexClassLoader")
                    .getConstructor(ByteBuffer.class, ClassLoader.class)
                    .newInstance(ByteBuffer.wrap(contents(path)), parent);
        } catch (ClassNotFoundException beforeAndroid8) {
            return (ClassLoader) Class.forName("dalvik.system.DexClassLoader")
                    .getConstructor(String.class, String.class, String.class, ClassLoader.class)
                    .newInstance(path, scratchBeside(path), null, parent);
        }
    }

    /** Old versions write a compiled copy under the dex file's own name, so it needs a folder. */
    private static String scratchBeside(String path) {
        File scratch = new File(path + ".compiled");
        scratch.mkdir();
        return scratch.getPath();
    }

    private static byte[] contents(String path) throws IOException {
        if (dex == null) {
            try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
                dex = new byte[(int) file.length()];
                file.readFully(dex);
            }
        }
        return dex;
    }
}
