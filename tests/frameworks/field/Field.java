package arthook.sample;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The sample, widened to all that an adapter can promise. tests/support/field.py joins the two. */
public final class Field {
    public interface Body {
        Object call(Object receiver, Object[] arguments) throws Throwable;
    }

    /** Hooked hands it the whole call. */
    static final class Around implements Listener {
        final Body body;

        Around(Body body) {
            this.body = body;
        }

        @Override
        public void before(Object receiver, Object[] arguments) {}

        @Override
        public Object after(Object result) {
            return result;
        }
    }

    /** By address, as a Method's hash code calls methods that may be hooked. */
    static final Map<Long, Method> BACKUPS = new ConcurrentHashMap<>();
    private static final int INITIALISED = 14;
    private static final boolean IS_DEBUGGABLE = Boolean.getBoolean("arthook.debuggable");

    private Field() {}

    public static void start() {
        Hooks.start();
    }

    public static void hook(Member target, Body body) {
        boolean isDefault = target.getDeclaringClass().isInterface() && !Modifier.isStatic(target.getModifiers());
        if (isDefault && !Mistake.is("accepts-default-methods")) throw new IllegalArgumentException("a default method");
        boolean makesString = target.getDeclaringClass() == String.class && !(target instanceof Method);
        if (makesString && !Mistake.is("accepts-string-constructors")) throw new IllegalArgumentException("ART never calls it");
        boolean asksForCaller = target.getDeclaringClass() == Class.class && target.getName().equals("forName");
        if (asksForCaller && !Mistake.is("accepts-caller-sensitive")) throw new IllegalArgumentException("it would see another caller");
        try {
            Hooks.hook(target, new Around(body));
        } catch (ClassNotFoundException error) {
            throw new IllegalStateException(error);
        }
    }

    /** To a static method that takes the receiver and the arguments. */
    public static void redirect(Member target, Method hook) {
        hook(target, (receiver, arguments) -> {
            try {
                return hook.invoke(null, joined(target, receiver, arguments));
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        });
    }

    public static Method backupOf(Member target) {
        return BACKUPS.get(address(target));
    }

    public static Object original(Member target, Object receiver, Object[] arguments) throws Throwable {
        try {
            return backupOf(target).invoke(receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** The receiver, if there is one, and then the arguments. */
    public static Object[] joined(Member target, Object receiver, Object[] arguments) {
        if (Modifier.isStatic(target.getModifiers())) return arguments;
        Object[] all = new Object[1 + arguments.length];
        all[0] = receiver;
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return all;
    }

    public static Object originalOfJoined(Member target, Object[] all) throws Throwable {
        if (Modifier.isStatic(target.getModifiers())) return original(target, null, all);
        return original(target, all[0], java.util.Arrays.copyOfRange(all, 1, all.length));
    }

    /** ART resets or passes by the entry point of these, unless it takes them for native methods. */
    static boolean needsDisguise(Member target) {
        if (IS_DEBUGGABLE && !Mistake.is("debuggable-ignored")) return true;
        if (Mistake.is("lost-at-initialisation")) return false;
        if (Mistake.is("deoptimised-hook-is-lost") && Mistake.DEOPTIMISED.contains(target)) return false;
        try {
            java.lang.reflect.Field status = Class.class.getDeclaredField("status");
            status.setAccessible(true);
            return status.getInt(target.getDeclaringClass()) >>> 28 < INITIALISED;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    public static native void deoptimise(Member method);

    static native long address(Member method);

    static native void expectProxy(boolean isProxy);

    static native void disguise(long handle);

    static native void followJniEntry(Member target, Method backup);

    static native void choose(String mistake);
}
