package arthook.scenarios;

import arthook.Context;
import arthook.Promise;
import arthook.Scenario;
import arthook.Unsupported;

/** Each kind of method in a debuggable VM, which prefers its interpreter to a method's entry point. */
public final class Debuggable implements Scenario {
    private final boolean wasDebuggable;

    /** It asks before the framework starts, as some cope by telling ART that it is not. */
    public Debuggable() throws ReflectiveOperationException {
        wasDebuggable = isDebuggable();
    }

    private static boolean isDebuggable() throws ReflectiveOperationException {
        Class<?> type = Class.forName("dalvik.system.VMRuntime");
        try {
            return (Boolean) type.getMethod("isJavaDebuggable").invoke(type.getMethod("getRuntime").invoke(null));
        } catch (NoSuchMethodException hiddenFromApps) {
            // The host app sets this from its own flag, which is what makes its VM debuggable.
            return Boolean.getBoolean("arthook.debuggable");
        }
    }

    @Override
    public void run(Context context) {
        context.require(Promise.WORKS_WHEN_DEBUGGABLE);
        if (!wasDebuggable) throw new Unsupported("the VM is not debuggable");
        new Kinds().run(context);
    }
}
