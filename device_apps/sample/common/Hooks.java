package arthook.sample;

import java.lang.reflect.Member;
import java.util.HashMap;
import java.util.Map;

/** A small hook framework for 64-bit Android 10 and later. The samples differ in their Backup. */
public final class Hooks {
    private static final Map<Member, Hooked> HOOKED = new HashMap<>();

    private Hooks() {}

    public static void start() {
        System.loadLibrary("sample");
        Backup.start();
    }

    public static synchronized void hook(Member target, Listener listener) throws ClassNotFoundException {
        Hooked hooked = HOOKED.get(target);
        if (hooked == null) {
            hooked = new Hooked(target);
            HOOKED.put(target, hooked);
        }
        hooked.enable(listener);
    }

    public static synchronized void unhook(Member target) {
        HOOKED.get(target).disable();
    }
}
