package arthook.sample;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The one mistake that this process makes, from the build's option, so that one build serves for all. */
public final class Mistake {
    private static final String OPTION = "option.mistake=";
    static final String CHOSEN = read();
    public static final Set<Member> DEOPTIMISED = new HashSet<>();

    private Mistake() {}

    public static boolean is(String name) {
        return CHOSEN.equals(name);
    }

    /** Those that are made as a method is first hooked. */
    static void onHooking(Member target) {
        if (is("thread-per-hook")) {
            Thread waiter = new Thread(LockSupport::park);
            waiter.setDaemon(true);
            waiter.start();
        }
        if (is("resolves-by-calling") && target instanceof Method && Modifier.isStatic(target.getModifiers())) {
            Class<?>[] types = ((Method) target).getParameterTypes();
            Object[] defaults = new Object[types.length];
            for (int i = 0; i < types.length; i++) defaults[i] = Array.get(Array.newInstance(types[i], 1), 0);
            try {
                ((Method) target).setAccessible(true);
                ((Method) target).invoke(null, defaults);
            } catch (ReflectiveOperationException itIsResolvedAllTheSame) {
                return;
            }
        }
    }

    private static String read() {
        try (BufferedReader words = new BufferedReader(new FileReader("/proc/self/cmdline"))) {
            for (String word : words.readLine().split("\0")) {
                if (word.startsWith(OPTION)) return word.substring(OPTION.length());
            }
            return "";
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }
}
