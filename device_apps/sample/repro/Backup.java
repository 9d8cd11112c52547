package arthook.sample;

import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** Malloc'd, so the GC cannot see it. A GC after the refresh leaves its class pointer stale. */
final class Backup {
    private final Member target;
    private final Method method;

    static void start() {}

    Backup(Member target, Method slot) {
        this.target = target;
        method = slot;
        Art.moveOutOfHeap(slot);
        Art.copy(target, slot);
    }

    Object call(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        Art.refresh(target, method);
        return method.invoke(receiver, arguments);
    }
}
