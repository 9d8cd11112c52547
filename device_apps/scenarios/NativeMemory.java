package arthook.scenarios;

import arthook.Heap;
import arthook.Unsupported;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

/** Measures the memory that the process has written to outside the Java heap. */
final class NativeMemory {
    private static final int DIGITS_BELOW_4_GB = 8;

    private NativeMemory() {}

    /** ART keeps the Java heap in the low 4 GB, so in a 64-bit process an address tells the two apart. */
    static long bytes() throws IOException {
        if (Heap.UNSAFE.addressSize() != 8) throw new Unsupported("native memory is measured in 64-bit processes only");
        long kilobytes = 0;
        boolean isHigh = false;
        try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/smaps"))) {
            for (String line; (line = maps.readLine()) != null; ) {
                if (!Character.isUpperCase(line.charAt(0))) {
                    isHigh = line.indexOf('-') > DIGITS_BELOW_4_GB;
                } else if (isHigh && (line.startsWith("Anonymous:") || line.startsWith("Swap:"))) {
                    kilobytes += Long.parseLong(line.substring(line.indexOf(':') + 1, line.length() - 2).trim());
                }
            }
        }
        return kilobytes * 1024;
    }
}
