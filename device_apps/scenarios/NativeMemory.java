package arthook.scenarios;

import arthook.Context;
import arthook.Heap;
import arthook.Unsupported;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Method;

/** Measures the memory that the process has written to outside the Java heap. */
final class NativeMemory {
    private static final int DIGITS_BELOW_4_GB = 8;

    /** Large blocks are quick, and small ones fill the gaps that those leave. */
    private static final int[] BLOCK_BYTES = {4096, 256, 16};
    private static final int BYTES_AT_A_TIME = 128 << 10;
    private static final int MAX_TIMES = 512;
    private static final int PR_SET_THP_DISABLE = 41;

    private NativeMemory() {}

    /** A leak first fills what malloc has free, and shows only after that. So this takes it, for good. */
    static void useUpWhatIsFree(Context context) throws IOException {
        try {
            // Else memory would grow by 2 MB at a time.
            Class.forName("android.system.Os").getMethod("prctl", int.class, long.class, long.class, long.class, long.class)
                    .invoke(null, PR_SET_THP_DISABLE, 1, 0, 0, 0);
        } catch (ReflectiveOperationException notInThisKernel) {
            // It then has no huge pages, or is qemu.
        }
        try {
            Method allocate = Heap.UNSAFE.getClass().getMethod("allocateMemory", long.class);
            Method write = Heap.UNSAFE.getClass().getMethod("putByte", long.class, byte.class);
            for (int block : BLOCK_BYTES) {
                long before = bytes();
                for (int times = 0; times < MAX_TIMES; times++) {
                    for (int taken = 0; taken < BYTES_AT_A_TIME; taken += block) write.invoke(Heap.UNSAFE, allocate.invoke(Heap.UNSAFE, block), (byte) 1);
                    context.progress();
                    long after = bytes();
                    if (after - before >= BYTES_AT_A_TIME) break;
                    before = after;
                }
            }
        } catch (ReflectiveOperationException beforeAndroid7) {
            context.evidence("small_native_leaks", "not looked for");
        }
    }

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
