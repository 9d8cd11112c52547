package arthook.scenarios;

import arthook.Fault;
import arthook.Heap;
import arthook.Loaders;
import arthook.Promise;
import arthook.Recorder;
import arthook.Unsupported;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.BitSet;
import java.util.Stack;
import java.util.StringTokenizer;

/** Methods of the boot class path, which is compiled into the boot image where there is one. */
public final class CoreLibrary extends Cases {
    public static final class Caller {
        /** Null if it is not found. */
        public static Class<?> lookUp(String name) {
            try {
                return Class.forName(name);
            } catch (ClassNotFoundException missing) {
                return null;
            }
        }
    }

    @Override
    void cases() {
        add("static", () -> {
            Recorder recorder = expectHooked(
                    Long.class.getMethod("toOctalString", long.class), () -> Long.toOctalString(64), "100");
            Heap.collectOutsideCalls();
            Recorder.expect("the result after a GC", Long.toOctalString(8), "10");
            recorder.expectCalls(3, 3);
        });
        add("instance", () -> {
            BitSet bits = BitSet.valueOf(new long[] {7});
            expectHooked(BitSet.class.getMethod("cardinality"), bits::cardinality, 3);
        });
        add("constructor", () -> expectHooked(StringTokenizer.class.getConstructor(String.class, String.class),
                () -> new StringTokenizer("a;b", ";").countTokens(), 2));
        add("synchronized", () -> {
            Stack<String> stack = new Stack<>();
            stack.push("only");
            expectHooked(Stack.class.getMethod("search", Object.class), () -> stack.search("only"), 1);
        });
        add("a method of String", () -> expectHooked(
                String.class.getMethod("offsetByCodePoints", int.class, int.class), () -> "abc".offsetByCodePoints(0, 2), 2));
        add("a native method that throws", this::nativeThatThrows);
        add("a constructor of String", this::stringConstructor);
        add("a caller-sensitive method", this::callerSensitive);
    }

    /** ART calls a method of StringFactory in its place. */
    private void stringConstructor() throws Throwable {
        Recorder recorder = new Recorder();
        boolean isHooked = isAccepted(() -> context.hook(String.class.getConstructor(int[].class, int.class, int.class), recorder));
        Recorder.expect("the result", new String(new int[] {'a', 'b', 'c'}, 0, 2), "ab");
        if (isHooked && recorder.arguments == null) throw Fault.hookMissed("the hook was accepted, and does not run");
    }

    /** Class.forName looks in its caller's class loader. This caller has one of its own, as a module's host app does. */
    private void callerSensitive() throws Throwable {
        context.require(Promise.ORIGINAL_SEES_ITS_CALLER);
        Class<?> wanted = Loaders.again(Caller.class, null, Object.class.getClassLoader()).loadClass(Caller.class.getName());
        Method lookUp = wanted.getMethod("lookUp", String.class);
        Recorder.expect("the class, with no hook", lookUp.invoke(null, wanted.getName()), wanted);
        Recorder recorder = new Recorder();
        boolean isHooked = isAccepted(() -> context.hook(Class.class.getMethod("forName", String.class), recorder));
        if (lookUp.invoke(null, wanted.getName()) != wanted) {
            throw Fault.wrongValue("the original of Class.forName saw another caller, and did not find that caller's class");
        }
        if (isHooked && recorder.arguments == null) throw Fault.hookMissed("the hook was accepted, and does not run");
    }

    /** Making the exception walks the stack past the original's compiled JNI stub. */
    private void nativeThatThrows() throws Throwable {
        Method target;
        Object os;
        try {
            target = Class.forName("libcore.io.Linux").getMethod("rename", String.class, String.class);
            os = Class.forName("libcore.io.Libcore").getField("rawOs").get(null);
        } catch (ReflectiveOperationException hiddenOrOlder) {
            throw new Unsupported("libcore.io.Linux cannot be used here");
        }
        Recorder recorder = record(target);
        try {
            target.invoke(os, "", "");
            throw Fault.wrongValue("the original's exception did not reach the caller");
        } catch (InvocationTargetException thrown) {
            if (!thrown.getCause().getClass().getSimpleName().equals("ErrnoException")) throw thrown.getCause();
        }
        if (recorder.arguments == null) throw Fault.hookMissed("the callback did not run");
    }
}
