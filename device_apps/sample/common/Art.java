package arthook.sample;

import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** What libsample.so does to ART's own structures. */
public final class Art {
    private Art() {}

    /** The address of one of libart's exports, or 0. */
    static native long symbol(String name);

    /** Calls a member function of the heap that takes the current thread. */
    static native void callOnHeap(long function);

    /** An accessible method of the holder that takes no arguments. */
    static native Method slot(Class<?> holder, String name);

    /** Gives the slot a malloc'd ArtMethod in place of its own. */
    static native void moveOutOfHeap(Method slot);

    /** Overwrites the slot's ArtMethod with a private copy of the target's. */
    static native void copy(Member target, Method slot);

    /** Makes the backup's frames name the target, so that no stack trace holds the backup. */
    static native void runAsTarget(Member target, Method backup);

    /** Copies where the target's class is now into its backup. */
    public static native void refresh(Member target, Method backup);

    static native long prepare(Hooked hooked, Member target, Method hookerSlot);

    static native void redirect(long handle, boolean toHooker);
}
