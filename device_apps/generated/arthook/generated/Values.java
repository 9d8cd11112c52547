package arthook.generated;

import arthook.Heap;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Makes the objects of a case, and writes any value as scenarios/generated/values.py does. */
public final class Values {
    /** The monitors that synchronized methods have taken. */
    static final List<Object> LOCKED = new ArrayList<>();

    private static final String NAN = "NaN with the bits ";
    private static final Map<Object, Object> MADE = new HashMap<>();
    private static final Map<Object, String> NAMES = new IdentityHashMap<>();

    private Values() {}

    /** The same object for the same type and number. No constructor runs, as it may be hooked. */
    public static <T> T the(Class<T> type, int number) {
        Object key = Arrays.<Object>asList(type, number);
        if (!MADE.containsKey(key)) {
            MADE.put(key, named(type.isArray() ? Array.newInstance(type.getComponentType(), 1) : allocate(type), nameOf(type) + "#" + number));
        }
        return type.cast(MADE.get(key));
    }

    /** It has no stack trace, so that one which a framework gives it shows. */
    public static Throwable thrown(String kind) {
        Throwable made = newThrowable(kind);
        made.setStackTrace(new StackTraceElement[0]);
        return named(made, kind);
    }

    private static Throwable newThrowable(String kind) {
        switch (kind) {
            case "RuntimeException": return new RuntimeException();
            case "IllegalArgumentException": return new IllegalArgumentException();
            case "NullPointerException": return new NullPointerException();
            case "Error": return new Error();
            case "IOException": return new java.io.IOException();
            case "IllegalAccessException": return new IllegalAccessException();
            case "Throwable": return new Throwable();
            case "RuntimeException(IOException)": return new RuntimeException(thrown("IOException"));
            case "InvocationTargetException(Error)": return new InvocationTargetException(thrown("Error"));
            case "InvocationTargetException(null)": return new InvocationTargetException(null);
            case "UndeclaredThrowableException(IOException)": return new UndeclaredThrowableException(thrown("IOException"));
            default: throw new IllegalArgumentException(kind);
        }
    }

    static boolean isOrWrapsOurs(Throwable thrown) {
        return thrown != null && (NAMES.containsKey(thrown) || isOrWrapsOurs(thrown.getCause()));
    }

    static boolean isAnyLocked() {
        boolean isLocked = false;
        for (Object each : LOCKED) isLocked |= Thread.holdsLock(each);
        LOCKED.clear();
        return isLocked;
    }

    static void forget() {
        MADE.clear();
        NAMES.clear();
    }

    static String shown(Object receiver, Object[] arguments) {
        if (Steps.isWarmingUp) return "";
        StringBuilder text = new StringBuilder(receiver == null ? "" : " on " + shown(receiver));
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            text.append(i == 0 ? " with " : ", ").append(shown(arguments[i]));
        }
        return text.toString();
    }

    static String shown(Object value) {
        if (NAMES.containsKey(value)) return NAMES.get(value) + (isChanged(value) ? ", with more in its stack trace" : "");
        if (value == null || value instanceof Boolean || value instanceof Integer) return String.valueOf(value);
        if (value instanceof Byte) return "(byte) " + value;
        if (value instanceof Short) return "(short) " + value;
        if (value instanceof Character) return "(char) " + (int) (Character) value;
        if (value instanceof Long) return value + "L";
        if (value instanceof Float) return (((Float) value).isNaN() ? NAN + Float.floatToRawIntBits((Float) value) : value) + "f";
        if (value instanceof Double) return (((Double) value).isNaN() ? NAN + Double.doubleToRawLongBits((Double) value) : value) + "d";
        if (value instanceof String) return (value == ((String) value).intern() ? "'" : "a copy of '") + value + "'";
        Throwable cause = value instanceof Throwable ? ((Throwable) value).getCause() : null;
        return "a new " + nameOf(value.getClass()) + (cause == null ? "" : " around " + shown(cause));
    }

    /** The reverse of {@link #shown}. */
    static Object parsed(String text, Family family) {
        if (text.equals("null")) return null;
        if (text.equals("true") || text.equals("false")) return Boolean.valueOf(text);
        if (text.startsWith("'")) return text.substring(1, text.length() - 1).intern();
        int mark = text.indexOf('#');
        if (mark >= 0) return the(family.type(text.substring(0, mark)), Integer.parseInt(text.substring(mark + 1)));
        if (text.startsWith("(")) {
            int number = Integer.parseInt(text.substring(text.indexOf(' ') + 1));
            if (text.startsWith("(byte)")) return (byte) number;
            if (text.startsWith("(char)")) return (char) number;
            return (short) number;
        }
        String digits = text.substring(0, text.length() - 1);
        if (text.endsWith("L")) return Long.valueOf(digits);
        String bits = text.startsWith(NAN) ? digits.substring(NAN.length()) : null;
        if (text.endsWith("f")) return bits == null ? Float.parseFloat(digits) : Float.intBitsToFloat(Integer.parseInt(bits));
        if (text.endsWith("d")) return bits == null ? Double.parseDouble(digits) : Double.longBitsToDouble(Long.parseLong(bits));
        return Integer.valueOf(text);
    }

    private static boolean isChanged(Object value) {
        return value instanceof Throwable && ((Throwable) value).getStackTrace().length + ((Throwable) value).getSuppressed().length > 0;
    }

    private static <T> T named(T object, String name) {
        NAMES.put(object, name);
        return object;
    }

    /** getSimpleName would load the outer class. */
    private static String nameOf(Class<?> type) {
        if (type.isArray()) return nameOf(type.getComponentType()) + "[]";
        String name = type.getName();
        return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
    }

    private static Object allocate(Class<?> type) {
        try {
            return Heap.UNSAFE.getClass().getMethod("allocateInstance", Class.class).invoke(Heap.UNSAFE, type);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }
}
