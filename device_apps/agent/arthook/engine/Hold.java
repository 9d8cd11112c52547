package arthook.engine;

import arthook.Event;
import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the VM waiting where it has paused, so that a debugger can be attached before the rival acts.
 *
 * <p>It wraps the stream to the host, and waits once the event {@code paused} has gone out. So a run
 * with no hold has none of this code in its pauses, and the watchdog, which waits for its turn at the
 * stream, counts no time. It allocates nothing while it waits, as a GC would change the pause.
 */
public final class Hold extends FilterOutputStream {
    private static final String GATES = "hold_gates=";
    private static final String MILLIS = "hold_ms=";
    private static final long LOOK_EVERY_NS = 100_000_000;
    private static final byte[] PAUSED = "\"event\":\"paused\"".getBytes(StandardCharsets.US_ASCII);

    private final Event held = new Event("held").withSlots("gate");
    /** The nth pause lasts until the host removes the nth of these files. */
    private final File[] gates;
    /** The host ends a pause before this, unless it has died. */
    private final long longestNs;
    private int pauses;

    private Hold(OutputStream host, String[] paths, long millis) {
        super(host);
        gates = new File[paths.length];
        for (int at = 0; at < paths.length; at++) {
            gates[at] = new File(paths[at]);
            // Loads the classes that it takes now, and not in a pause.
            gates[at].exists();
        }
        LockSupport.parkNanos(1);
        longestNs = millis * 1_000_000;
    }

    /** The stream itself, unless the agent's arguments ask for a hold. */
    public static OutputStream around(OutputStream host, String[] arguments) {
        String gates = null;
        long millis = 0;
        for (String argument : arguments) {
            if (argument.startsWith(GATES)) gates = argument.substring(GATES.length());
            if (argument.startsWith(MILLIS)) millis = Long.parseLong(argument.substring(MILLIS.length()));
        }
        return gates == null ? host : new Hold(host, gates.split(","), millis);
    }

    @Override
    public void write(byte[] line) throws IOException {
        out.write(line);
        if (!isPause(line) || pauses == gates.length || !gates[pauses].exists()) return;
        held.set(0, pauses).send();
        long start = System.nanoTime();
        while (gates[pauses].exists() && System.nanoTime() - start < longestNs) LockSupport.parkNanos(LOOK_EVERY_NS);
        pauses++;
    }

    /** An event's name follows its first comma. */
    private static boolean isPause(byte[] line) {
        int comma = 0;
        while (line[comma] != ',') comma++;
        for (int at = 0; at < PAUSED.length; at++) {
            if (line[comma + 1 + at] != PAUSED[at]) return false;
        }
        return true;
    }
}
