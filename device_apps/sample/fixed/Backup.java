package arthook.sample;

import android.util.Log;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** Malloc'd, and safe while it runs because no GC can. So garbage piles up for as long. */
final class Backup {
    private final Member target;
    private final Method method;

    static void start() {
        if (CallGuard.GUARD.works()) {
            Log.i("Sample", "Moving-GC guard for backup calls enabled.");
        } else {
            Log.w("Sample", "Heap::IncrementDisableMovingGC not found; backup calls are unguarded.");
        }
    }

    Backup(Member target, Method slot) {
        this.target = target;
        method = slot;
        Art.moveOutOfHeap(slot);
        Art.copy(target, slot);
        Art.runAsTarget(target, slot);
    }

    Object call(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        CallGuard.GUARD.hold();
        try {
            Art.refresh(target, method);
            return method.invoke(receiver, arguments);
        } finally {
            CallGuard.GUARD.release();
        }
    }
}
