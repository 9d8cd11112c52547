package arthook;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One JSON line to the host. Sending one again allocates nothing. */
public final class Event {
    private static final int PROTOCOL_VERSION = 1;
    /** A longer line goes in parts: the host bounds its lines, and an app's go through Binder. */
    private static final int MAX_LINE_BYTES = 1 << 16;
    /** Wide enough for any int. */
    private static final String EMPTY_SLOT = "           ";
    private static OutputStream host;

    private final StringBuilder json = new StringBuilder("{\"arthook\":").append(PROTOCOL_VERSION);
    private byte[] line;
    private int[] slotEnds;

    public Event(String name) {
        with("event", name);
    }

    static synchronized void sendTo(OutputStream stream) {
        host = stream;
    }

    /** Adds a whole number, a boolean, an int array, or anything else as text. */
    public Event with(String key, Object value) {
        json.append(',');
        quote(key);
        json.append(':');
        if (value instanceof Integer || value instanceof Long || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof int[]) {
            json.append(Arrays.toString((int[]) value));
        } else {
            quote(String.valueOf(value));
        }
        return this;
    }

    /** Does all the allocating now, for an event that is sent where the heap must stay as it is. */
    public Event encoded() {
        if (line == null) line = (json + "}\n").getBytes(StandardCharsets.US_ASCII);
        return this;
    }

    /** Ends it with numbers that {@link #set} fills in, and can change, with no allocation. */
    public Event withSlots(String... keys) {
        slotEnds = new int[keys.length];
        for (int slot = 0; slot < keys.length; slot++) {
            slotEnds[slot] = json.append(",\"").append(keys[slot]).append("\":").append(EMPTY_SLOT).length();
        }
        return encoded();
    }

    public Event set(int slot, int value) {
        int at = slotEnds[slot];
        Arrays.fill(line, at - EMPTY_SLOT.length(), at, (byte) ' ');
        int rest = value;
        do {
            line[--at] = (byte) ('0' + Math.abs(rest % 10));
        } while ((rest /= 10) != 0);
        if (value < 0) line[--at] = '-';
        return this;
    }

    public void send() {
        encoded();
        synchronized (Event.class) {
            if (line.length > MAX_LINE_BYTES) {
                sendInParts();
                return;
            }
            try {
                host.write(line);
            } catch (IOException hostIsGone) {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private void sendInParts() {
        // Quoting makes a character up to six.
        for (int from = 0, to; from < json.length(); from = to) {
            to = Math.min(json.length(), from + MAX_LINE_BYTES / 8);
            boolean isLast = to == json.length();
            new Event("part").with("text", json.substring(from, to) + (isLast ? "}" : "")).with("is_last", isLast).send();
        }
    }

    private void quote(String text) {
        json.append('"');
        for (char c : text.toCharArray()) {
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                json.append(c);
            }
        }
        json.append('"');
    }
}
