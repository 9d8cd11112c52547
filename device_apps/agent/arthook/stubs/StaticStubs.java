package arthook.stubs;

import arthook.Reflection;
import arthook.Unsupported;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** The two static methods of a target's own signature that a user of YAHFA or SandHook writes. */
public final class StaticStubs {
    /** Most instructions name a register in 8 bits. */
    private static final int MAX_WORDS = 250;

    public final Method hook;
    public final Method backup;
    private final Method caller;
    private final boolean isStatic;

    public StaticStubs(Member target, Interception interception) throws ReflectiveOperationException {
        isStatic = interception.isStatic;
        boolean isMethod = target instanceof Method;
        StringBuilder letters = new StringBuilder(isStatic ? "" : "L");
        for (Class<?> type : isMethod ? ((Method) target).getParameterTypes() : ((Constructor<?>) target).getParameterTypes()) {
            letters.append(letter(type));
        }
        String parameters = letters.toString();
        char result = isMethod ? letter(((Method) target).getReturnType()) : 'V';
        if (Code.words(parameters) > MAX_WORDS) throw new Unsupported("the adapter has no stub for so many parameters");

        OneClassDex dex = new OneClassDex(Object.class);
        writeHook(dex.method("hook", result + parameters, true, 3), result, parameters);
        Code placeholder = dex.method("backup", result + parameters, true, 2);
        placeholder.callBoxes("unreplaced", "L", 0).result('L', 0).unbox(result, 0, 0).leave(result, 0);
        writeCaller(dex.method("call", "L[", true, 2 + Code.words(parameters)), placeholder.method, result, parameters);
        Class<?> made = dex.load(interception);
        hook = named(made, "hook");
        backup = named(made, "backup");
        caller = named(made, "call");
    }

    /** By an ordinary call, as a hand-written hook makes it. */
    public Object callBackup(Object receiver, Object[] arguments) throws Throwable {
        int first = isStatic ? 0 : 1;
        Object[] all = new Object[first + arguments.length];
        if (!isStatic) all[0] = receiver;
        for (int i = 0; i < arguments.length; i++) all[first + i] = arguments[i];
        return Reflection.call(caller, null, (Object) all);
    }

    private static void writeHook(Code code, char result, String parameters) {
        code.constant(0, parameters.length()).newArray(1, 0);
        for (int i = 0; i < parameters.length(); i++) {
            int register = code.locals + Code.words(parameters.substring(0, i));
            code.box(parameters.charAt(i), register, 0).constant(2, i).putElement(0, 1, 2);
        }
        code.enter().unbox(result, 0, 0).leave(result, 0);
    }

    private static void writeCaller(Code code, Code.Reference backup, char result, String parameters) {
        for (int i = 0; i < parameters.length(); i++) {
            int register = 2 + Code.words(parameters.substring(0, i));
            code.constant(0, i).getElement(0, code.locals, 0).unbox(parameters.charAt(i), 0, register);
        }
        code.call(backup, 2).result(result, 0);
        (result == 'V' ? code.constant(0, 0) : code.box(result, 0, 0)).leave('L', 0);
    }

    private static Method named(Class<?> owner, String name) throws NoSuchMethodException {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) return method;
        }
        throw new NoSuchMethodException(name);
    }

    private static char letter(Class<?> type) {
        if (!type.isPrimitive()) return 'L';
        return type == long.class ? 'J' : type == boolean.class ? 'Z' : Character.toUpperCase(type.getName().charAt(0));
    }
}
