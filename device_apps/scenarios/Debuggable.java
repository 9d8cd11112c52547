package arthook.scenarios;

import arthook.Context;
import arthook.Promise;
import arthook.Reflection;
import arthook.Scenario;
import arthook.Unsupported;

/** Each kind of method in a debuggable VM, which prefers its interpreter to a method's entry point. */
public final class Debuggable implements Scenario {
    private final boolean wasDebuggable;

    /** It asks before the framework starts, as some cope by telling ART that it is not. */
    public Debuggable() throws ReflectiveOperationException {
        Class<?> type = Class.forName("dalvik.system.VMRuntime");
        Object runtime = type.getMethod("getRuntime").invoke(null);
        wasDebuggable = (Boolean) Reflection.method(type, "isJavaDebuggable").invoke(runtime);
    }

    @Override
    public void run(Context context) {
        context.require(Promise.WORKS_WHEN_DEBUGGABLE);
        if (!wasDebuggable) throw new Unsupported("the VM is not debuggable");
        new Kinds().run(context);
    }
}
