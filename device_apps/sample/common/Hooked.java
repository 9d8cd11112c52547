package arthook.sample;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * One hooked method. Its entry point leads to a native copy of itself, the hooker, which boxes the
 * arguments and calls {@link #dispatch}.
 */
final class Hooked {
    public interface Slots {
        void hooker();

        void backup();
    }

    /** Keeps the victim's class alive for as long as the ArtMethods that point to it. */
    private static final class HolderLoader extends ClassLoader {
        final Class<?> victim;

        HolderLoader(Class<?> victim) {
            super(Hooked.class.getClassLoader());
            this.victim = victim;
        }
    }

    private final Backup backup;
    private final long handle;
    private volatile Listener listener;

    @SuppressWarnings("deprecation")
    Hooked(Member target) throws ClassNotFoundException {
        Class<?> victim = target.getDeclaringClass();
        // Initialising a class resets the entry points of its static methods.
        Class.forName(victim.getName(), true, victim.getClassLoader());
        // A proxy class is the cheapest way to get real ArtMethods, which the GC keeps up to date.
        Class<?> holder = Proxy.getProxyClass(new HolderLoader(victim), Slots.class);
        Method hooker = Art.slot(holder, "hooker");
        Method backupSlot = Art.slot(holder, "backup");
        Guard.COPYING.hold();
        try {
            backup = new Backup(target, backupSlot);
            handle = Art.prepare(this, target, hooker);
        } finally {
            Guard.COPYING.release();
        }
    }

    void enable(Listener next) {
        listener = next;
        Art.redirect(handle, true);
    }

    /** Calls that are under way still find the listener. */
    void disable() {
        Art.redirect(handle, false);
    }

    Object dispatch(Object receiver, Object[] arguments) throws Throwable {
        Listener current = listener;
        current.before(receiver, arguments);
        try {
            return current.after(backup.call(receiver, arguments));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
