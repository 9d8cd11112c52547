package arthook.stubs;

import arthook.Heap;
import java.lang.reflect.Method;

/** An object of a subclass of LSPlant's Hooker, which Java cannot extend as its constructor is private. */
public final class HookerStub {
    public final Object instance;
    /** Takes the receiver and the arguments in one array, as LSPlant asks. */
    public final Method callback;

    public HookerStub(Class<?> hooker, Interception interception) throws ReflectiveOperationException {
        OneClassDex dex = new OneClassDex(hooker);
        dex.method("intercept", "L[", false, 2).copy(1, 3).enter().leave('L', 0);
        Class<?> made = dex.load(interception);
        instance = Heap.UNSAFE.getClass().getMethod("allocateInstance", Class.class).invoke(Heap.UNSAFE, made);
        callback = made.getDeclaredMethod("intercept", Object[].class);
    }
}
