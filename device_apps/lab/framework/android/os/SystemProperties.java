package android.os;

import java.io.IOException;
import java.io.RandomAccessFile;

public final class SystemProperties {
    private static final String LISTING = read();

    private SystemProperties() {}

    public static String get(String name) {
        return get(name, "");
    }

    public static String get(String name, String fallback) {
        String key = "[" + name + "]: [";
        int at = LISTING.indexOf(key);
        return at < 0 ? fallback : LISTING.substring(at + key.length(), LISTING.indexOf("]\n", at));
    }

    public static int getInt(String name, int fallback) {
        return Integer.parseInt(get(name, Integer.toString(fallback)));
    }

    public static long getLong(String name, long fallback) {
        return Long.parseLong(get(name, Long.toString(fallback)));
    }

    public static boolean getBoolean(String name, boolean fallback) {
        String value = get(name, Boolean.toString(fallback));
        return value.equals("true") || value.equals("1");
    }

    private static String read() {
        try (RandomAccessFile file = new RandomAccessFile("/dev/properties", "r")) {
            byte[] bytes = new byte[(int) file.length()];
            file.readFully(bytes);
            return new String(bytes, "UTF-8");
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }
}
