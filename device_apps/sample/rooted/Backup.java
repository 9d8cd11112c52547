package arthook.sample;

import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** An ArtMethod of a real class, so the GC updates it when the victim's class moves. */
final class Backup {
    private final Method method;

    static void start() {}

    Backup(Member target, Method slot) {
        method = slot;
        Art.copy(target, slot);
    }

    Object call(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        return method.invoke(receiver, arguments);
    }
}
