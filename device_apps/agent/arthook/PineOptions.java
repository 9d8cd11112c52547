package arthook;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Starts Pine or a fork, for its own adapter and for Xposed's on top of it. */
public final class PineOptions {
    /** In the order of Pine's HookMode. */
    private static final List<String> MODES =
            Arrays.asList("auto", "inline", "replacement", "inline-without-jit");

    private static volatile boolean expectsInline;

    private PineOptions() {}

    public static void start(Class<?> entry, Class<?> config, Map<String, String> options) throws Exception {
        // Else it logs every call.
        if (!Boolean.getBoolean("arthook.keeps-logging")) config.getField("debug").setBoolean(null, false);
        // A debuggable runtime bypasses a replaced entry point unless Pine is told.
        config.getField("debuggable").setBoolean(null, Boolean.getBoolean("arthook.debuggable"));
        entry.getMethod("ensureInitialized").invoke(null);
        String mode = options.get("mode");
        if (mode == null) return;
        int number = MODES.indexOf(mode.toLowerCase(Locale.ROOT).replace('_', '-'));
        if (number < 0) throw new IllegalArgumentException("mode must be one of " + MODES + ", not " + mode);
        // After initialising, which resets it.
        entry.getMethod("setHookMode", int.class).invoke(null, number);
        expectsInline = MODES.get(number).startsWith("inline");
    }

    /**
     * Call it after hooking. Pine replaces the entry point where it cannot hook inline, often
     * without a word, and a pass would then be taken for that of a mode which never ran.
     */
    public static void checkMode(Member hooked) throws Exception {
        if (!expectsInline) return;
        if (Modifier.isNative(hooked.getModifiers()) || Proxy.isProxyClass(hooked.getDeclaringClass())) return;
        if (new EntryPoints("jit-(code-)?cache|[.](oat|odex)").holdThatOf(hooked)) return;
        expectsInline = false;
        new Event("doubt").with("detail", "the inline mode was asked for, but the framework fell back to"
                + " replacement, as it does for a method that is not compiled").send();
    }
}
