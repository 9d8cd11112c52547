package android.util;

import java.io.PrintWriter;
import java.io.StringWriter;

public final class Log {
    public static final int VERBOSE = 2;
    public static final int DEBUG = 3;
    public static final int INFO = 4;
    public static final int WARN = 5;
    public static final int ERROR = 6;
    public static final int ASSERT = 7;

    private Log() {}

    public static int v(String tag, String text) { return println(VERBOSE, tag, text); }
    public static int d(String tag, String text) { return println(DEBUG, tag, text); }
    public static int i(String tag, String text) { return println(INFO, tag, text); }
    public static int w(String tag, String text) { return println(WARN, tag, text); }
    public static int e(String tag, String text) { return println(ERROR, tag, text); }
    public static int wtf(String tag, String text) { return e(tag, text); }

    public static int v(String tag, String text, Throwable cause) { return v(tag, join(text, cause)); }
    public static int d(String tag, String text, Throwable cause) { return d(tag, join(text, cause)); }
    public static int i(String tag, String text, Throwable cause) { return i(tag, join(text, cause)); }
    public static int w(String tag, String text, Throwable cause) { return w(tag, join(text, cause)); }
    public static int e(String tag, String text, Throwable cause) { return e(tag, join(text, cause)); }
    public static int wtf(String tag, String text, Throwable cause) { return e(tag, text, cause); }

    public static int w(String tag, Throwable cause) { return w(tag, getStackTraceString(cause)); }
    public static int wtf(String tag, Throwable cause) { return e(tag, getStackTraceString(cause)); }

    public static boolean isLoggable(String tag, int level) {
        return level >= INFO;
    }

    public static String getStackTraceString(Throwable thrown) {
        StringWriter text = new StringWriter();
        if (thrown != null) thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    public static int println(int priority, String tag, String text) {
        if (text == null) throw new NullPointerException("println needs a message");
        return println_native(0, priority, tag == null ? "" : tag, text);
    }

    public static native int println_native(int buffer, int priority, String tag, String text);

    private static String join(String text, Throwable cause) {
        return text + '\n' + getStackTraceString(cause);
    }
}
