package arthook.sample;

import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** The refresh and the call, where no probe can go between them. */
final class NativeCall {
    static native Object run(Member target, Method backup, Object receiver, Object[] arguments)
            throws ReflectiveOperationException;
}
