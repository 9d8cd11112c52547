package sun.misc;

/** Only for javac, which hides this class. On a device the boot class path's own is found first. */
public final class Unsafe {
    public native int arrayBaseOffset(Class<?> arrayClass);

    public native int getInt(Object object, long offset);

    public native long getLong(Object object, long offset);

    public native int getInt(long address);

    public native void putInt(long address, int value);

    public native long getLong(long address);

    public native int addressSize();
}
