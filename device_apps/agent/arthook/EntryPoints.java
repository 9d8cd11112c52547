package arthook;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Tells whether a method's entry point lies in some of the process's mappings. */
final class EntryPoints {
    /** Their ArtMethods lie side by side. */
    private static final class Ruler {
        static void first() {}

        static void second() {}
    }

    private final List<long[]> ranges = new ArrayList<>();

    /** For the mappings whose line in /proc/self/maps holds a match. */
    EntryPoints(String pattern) throws IOException {
        Pattern wanted = Pattern.compile(pattern);
        try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/maps"))) {
            for (String line; (line = maps.readLine()) != null; ) {
                if (!wanted.matcher(line).find()) continue;
                String[] fields = line.split("[- ]");
                ranges.add(new long[] {Long.parseLong(fields[0], 16), Long.parseLong(fields[1], 16)});
            }
        }
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    /** False before Android 6, and where the platform hides an ArtMethod's address. */
    static boolean canBeRead() {
        return Layout.ART_METHOD != null;
    }

    static long artMethodOf(Member method) {
        if (!canBeRead()) throw Fault.inconclusive("cannot read entry points here: " + Layout.failure);
        try {
            return Layout.ART_METHOD.getLong(method);
        } catch (IllegalAccessException wasMadeAccessible) {
            throw new IllegalStateException(wasMadeAccessible);
        }
    }

    /** The address at which its entry point is stored. */
    static long fieldOf(Member method) {
        return artMethodOf(method) + Layout.entryOffset;
    }

    static long of(Member method) {
        long field = fieldOf(method);
        return Heap.UNSAFE.addressSize() == 8 ? Heap.UNSAFE.getLong(field) : Heap.UNSAFE.getInt(field) & 0xffffffffL;
    }

    boolean holdThatOf(Member method) {
        long entry = of(method);
        for (long[] range : ranges) {
            if (range[0] <= entry && entry < range[1]) return true;
        }
        return false;
    }

    private static final class Layout {
        static long entryOffset;
        static Exception failure;
        static final Field ART_METHOD = measure();

        private static Field measure() {
            try {
                Field field = Method.class.getSuperclass().getDeclaredField("artMethod");
                field.setAccessible(true);
                long size = field.getLong(Ruler.class.getDeclaredMethod("second"))
                        - field.getLong(Ruler.class.getDeclaredMethod("first"));
                // The entry point is the last field in every version.
                entryOffset = size - Heap.UNSAFE.addressSize();
                return field;
            } catch (ReflectiveOperationException | IllegalArgumentException error) {
                failure = error;
                return null;
            }
        }
    }
}
