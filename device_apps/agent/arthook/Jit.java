package arthook;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Tells whether a method runs as code that the JIT made, by where its entry point lies. */
public final class Jit {
    /** Their ArtMethods lie side by side. */
    private static final class Ruler {
        static void first() {}

        static void second() {}
    }

    private final List<long[]> codeRanges = new ArrayList<>();
    private final Field artMethod;
    private final long entryOffset;

    public Jit() throws IOException, ReflectiveOperationException {
        try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/maps"))) {
            for (String line; (line = maps.readLine()) != null; ) {
                if (!line.contains("jit-cache") && !line.contains("jit-code-cache")) continue;
                String[] fields = line.split("[- ]");
                codeRanges.add(new long[] {Long.parseLong(fields[0], 16), Long.parseLong(fields[1], 16)});
            }
        }
        if (codeRanges.isEmpty()) throw new Unsupported("this runtime has no JIT");
        artMethod = Method.class.getSuperclass().getDeclaredField("artMethod");
        artMethod.setAccessible(true);
        long size = artMethod.getLong(Ruler.class.getDeclaredMethod("second"))
                - artMethod.getLong(Ruler.class.getDeclaredMethod("first"));
        // The entry point is the last field in every version.
        entryOffset = size - Heap.UNSAFE.addressSize();
    }

    public boolean hasCompiled(Method method) throws IllegalAccessException {
        long field = artMethod.getLong(method) + entryOffset;
        long entry = Heap.UNSAFE.addressSize() == 8 ? Heap.UNSAFE.getLong(field) : Heap.UNSAFE.getInt(field) & 0xffffffffL;
        for (long[] range : codeRanges) {
            if (range[0] <= entry && entry < range[1]) return true;
        }
        return false;
    }
}
