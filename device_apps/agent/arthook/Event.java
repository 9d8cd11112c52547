package arthook;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One JSON line to the host. Sending one again allocates nothing. */
public final class Event {
    private static final int PROTOCOL_VERSION = 1;
    private static OutputStream host;

    private final StringBuilder json = new StringBuilder("{\"arthook\":").append(PROTOCOL_VERSION);
    private byte[] line;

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

    public void send() {
        encoded();
        synchronized (Event.class) {
            try {
                host.write(line);
            } catch (IOException hostIsGone) {
                Runtime.getRuntime().halt(1);
            }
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
