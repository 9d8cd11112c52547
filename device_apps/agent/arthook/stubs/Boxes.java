package arthook.stubs;

/** What generated stubs call. It boxes without valueOf, which may be the very method that is hooked. */
@SuppressWarnings("deprecation")
public final class Boxes {
    private Boxes() {}

    public static Object box(boolean x) { return new Boolean(x); }
    public static Object box(byte x) { return new Byte(x); }
    public static Object box(char x) { return new Character(x); }
    public static Object box(short x) { return new Short(x); }
    public static Object box(int x) { return new Integer(x); }
    public static Object box(long x) { return new Long(x); }
    public static Object box(float x) { return new Float(x); }
    public static Object box(double x) { return new Double(x); }
    public static Object box(Object x) { return x; }

    // Named by the type's letter in a descriptor.
    public static boolean toZ(Object x) { return (Boolean) x; }
    public static byte toB(Object x) { return (Byte) x; }
    public static char toC(Object x) { return (Character) x; }
    public static short toS(Object x) { return (Short) x; }
    public static int toI(Object x) { return (Integer) x; }
    public static long toJ(Object x) { return (Long) x; }
    public static float toF(Object x) { return (Float) x; }
    public static double toD(Object x) { return (Double) x; }
    public static Object toL(Object x) { return x; }
    public static void toV(Object x) {}

    /** The body of a backup, which the framework must replace. */
    public static Object unreplaced() {
        throw new IllegalStateException("the backup ran its own body, not the original's");
    }
}
