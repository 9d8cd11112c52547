package arthook.scenarios;

import arthook.Context;
import arthook.Fault;
import arthook.Heap;
import java.io.IOException;
import java.util.Arrays;

/** Repeats a step until memory stops growing. A cache or a ring fills up, and only a leak goes on. */
final class Growth {
    private static final int MIN_ROUNDS = 6;
    /** A ring has half of these to fill in, which is enough for one of 262,144 calls. */
    private static final int MAX_ROUNDS = 54;
    private static final int FIRST_MEASURED = MIN_ROUNDS / 2;
    /** So that a large leak is told before memory runs out. */
    private static final long MAX_BYTES = 64 << 20;

    /** One kind of memory, and its size after each round. */
    private abstract class Gauge {
        final long[] bytes = new long[MAX_ROUNDS + 1];
        final String title;

        Gauge(String title) {
            this.title = title;
        }

        abstract long read() throws IOException;

        /**
         * Over the last half of the rounds, in which an array that doubles must have grown. The mean
         * shows such steps, and the median a leak that goes on while the runtime gives something back.
         */
        long perStep() {
            long[] grown = new long[(rounds + 1) / 2];
            for (int i = 0; i < grown.length; i++) grown[i] = bytes[rounds - i] - bytes[rounds - i - 1];
            Arrays.sort(grown);
            long mean = (bytes[rounds] - bytes[rounds - grown.length]) / grown.length;
            return Math.max(0, Math.max(mean, grown[grown.length / 2])) / perRound;
        }

        boolean grows() {
            return perStep() > mostBytes;
        }
    }

    private final Gauge outside = new Gauge("native memory") {
        @Override
        long read() throws IOException {
            return NativeMemory.bytes();
        }
    };
    private final Gauge heap = new Gauge("the Java heap") {
        @Override
        long read() {
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        }
    };
    private final Gauge[] gauges = {heap, outside};
    private final String unit;
    private final int perRound;
    private final int mostBytes;
    private int rounds;

    /** @param mostBytes for each step, of either kind of memory */
    Growth(String unit, int perRound, int mostBytes) {
        this.unit = unit;
        this.perRound = perRound;
        this.mostBytes = mostBytes;
    }

    /** Returns how many steps it took. */
    int expectToLevelOff(Context context, Context.Case step) throws Throwable {
        do {
            for (int i = 0; i < perRound; i++) {
                step.run();
                context.progress();
            }
            if (++rounds < FIRST_MEASURED) continue;
            if (rounds == FIRST_MEASURED) {
                settle();
                NativeMemory.useUpWhatIsFree(context);
            }
            settle();
            for (Gauge each : gauges) each.bytes[rounds] = each.read();
        } while (rounds < MIN_ROUNDS || mayYetLevelOff());
        context.evidence(unit + "s", rounds * perRound);
        context.evidence("native_bytes_per_" + unit, outside.perStep());
        context.evidence("java_bytes_per_" + unit, heap.perStep());
        for (Gauge each : gauges) {
            if (!each.grows()) continue;
            throw Fault.leaked(each.title + " still grew by " + each.perStep() + " bytes for each " + unit
                    + " after " + rounds * perRound + " of them");
        }
        return rounds * perRound;
    }

    static void settle() {
        Heap.collectOutsideCalls();
        System.runFinalization();
        Heap.collectOutsideCalls();
    }

    private boolean mayYetLevelOff() {
        long grown = 0;
        for (Gauge each : gauges) grown += each.bytes[rounds] - each.bytes[FIRST_MEASURED];
        return (heap.grows() || outside.grows()) && rounds < MAX_ROUNDS && grown < MAX_BYTES;
    }
}
