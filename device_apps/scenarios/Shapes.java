package arthook.scenarios;

import arthook.Context;
import arthook.Fault;
import arthook.Recorder;
import arthook.Scenario;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.Callable;

/** Every value must reach the callback, the original and the caller unchanged. See shapes.py. */
public final class Shapes implements Scenario {
    private static final Object[] OBJECTS = {"text", new int[1], new Object(), null, Shapes.class};
    private static Object[] received;

    static final class Touchy {
        static String touched;

        Object pass(Object argument) { return argument; }
        @Override public String toString() { return touched = "toString"; }
        @Override public int hashCode() { touched = "hashCode"; return 0; }
        @Override public boolean equals(Object other) { touched = "equals"; return this == other; }
    }

    // The generated methods go here.

    @Override
    public void run(Context context) {
        // The generated cases go here.
        context.runCase("objects that notice being touched", () -> untouched(context));
    }

    /** An argument may be half built, or hold a lock, so a framework must call nothing on it. */
    private static void untouched(Context context) throws Throwable {
        Recorder recorder = new Recorder();
        context.hook(Touchy.class.getDeclaredMethod("pass", Object.class), recorder);
        Touchy argument = new Touchy();
        boolean cameBack = new Touchy().pass(argument) == argument;
        recorder.expectCalls(1, 1);
        if (Touchy.touched != null) {
            throw Fault.wrongValue("the framework called " + Touchy.touched + " on the receiver, an argument or the result");
        }
        Recorder.expect("the argument came back", cameBack, true);
    }

    private void check(Context context, String title, String name, Object[] sent, Object result, Callable<?> call) {
        context.runCase(title, () -> {
            Method target = named(name);
            Recorder recorder = new Recorder();
            context.hook(target, recorder);
            received = null;
            Object returned = call.call();
            recorder.expectCalls(1, 1);
            Recorder.expect("the receiver", recorder.receiver, Modifier.isStatic(target.getModifiers()) ? null : this);
            Recorder.expect("the callback's arguments", recorder.arguments, sent);
            Recorder.expect("the original's arguments", received, sent);
            Recorder.expect("the callback's result", recorder.result, result);
            Recorder.expect("the caller's result", returned, result);
        });
    }

    private static Method named(String name) throws NoSuchMethodException {
        for (Method method : Shapes.class.getDeclaredMethods()) {
            if (method.getName().equals(name)) return method;
        }
        throw new NoSuchMethodException(name);
    }
}
