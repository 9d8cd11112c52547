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

    static long of(Member method) throws IllegalAccessException {
        long field = Layout.ART_METHOD.getLong(method) + Layout.ENTRY_OFFSET;
        return Heap.UNSAFE.addressSize() == 8 ? Heap.UNSAFE.getLong(field) : Heap.UNSAFE.getInt(field) & 0xffffffffL;
    }

    boolean holdThatOf(Member method) throws IllegalAccessException {
        long entry = of(method);
        for (long[] range : ranges) {
            if (range[0] <= entry && entry < range[1]) return true;
        }
        return false;
    }

    private static final class Layout {
        static final Field ART_METHOD;
        static final long ENTRY_OFFSET;

        static {
            try {
                ART_METHOD = Method.class.getSuperclass().getDeclaredField("artMethod");
                ART_METHOD.setAccessible(true);
                long size = ART_METHOD.getLong(Ruler.class.getDeclaredMethod("second"))
                        - ART_METHOD.getLong(Ruler.class.getDeclaredMethod("first"));
                // The entry point is the last field in every version.
                ENTRY_OFFSET = size - Heap.UNSAFE.addressSize();
            } catch (ReflectiveOperationException | IllegalArgumentException error) {
                throw Fault.inconclusive("cannot read entry points here: " + error);
            }
        }
    }
}
