package arthook.adapters;

import arthook.Fault;
import arthook.Promise;
import arthook.Reflection;
import arthook.stubs.AroundAdapter;
import arthook.stubs.HookerStub;
import arthook.stubs.Interception;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * Drives LSPlant through the native methods of its tests' Hooker. That class's own Java is passed
 * by: it wraps exceptions and is called before it has its backup, and neither is LSPlant's doing.
 */
public final class LSPlantAdapter extends AroundAdapter {
    private Class<?> hooker;
    private Method doHook;
    private Method doUnhook;

    @Override
    public void start(Map<String, String> options) throws Throwable {
        // In LSPlant's tests this class loads the library. Without it, Hooker has to.
        Class<?> test = Reflection.find("org.lsposed.lsplant.LSPTest");
        if (test != null) Reflection.expectDone(Reflection.call(Reflection.method(test, "initHooker"), null), "start");
        hooker = Class.forName("org.lsposed.lsplant.Hooker");
        doHook = Reflection.method(hooker, "doHook", Member.class, Method.class);
        doUnhook = Reflection.method(hooker, "doUnhook", Member.class);
    }

    @Override
    protected void install(Member target, Interception interception) throws Throwable {
        HookerStub stub = new HookerStub(hooker, interception);
        Method[] backup = new Method[1];
        // The hook is live before doHook returns the backup, so an early caller waits for it.
        interception.original = (receiver, arguments) -> {
            Method original;
            synchronized (backup) {
                original = backup[0];
            }
            if (original == null) throw Fault.inconclusive("hooking " + target + " called it, before there was a backup");
            return Reflection.call(original, receiver, arguments);
        };
        synchronized (backup) {
            backup[0] = (Method) Reflection.call(doHook, stub.instance, target, stub.callback);
            Reflection.expectDone(backup[0] != null, "hook " + target);
            backup[0].setAccessible(true);
        }
        interception.removal = () -> Reflection.expectDone(Reflection.call(doUnhook, stub.instance, target), "unhook " + target);
    }

    @Override
    public void deoptimise(Member method) throws Throwable {
        Method deoptimize = Reflection.method(hooker, "deoptimize", Member.class);
        Reflection.expectDone(Reflection.call(deoptimize, null, method), "deoptimise " + method);
    }

    /**
     * Its manual rules out UNHOOKS_DURING_A_CALL and HOOKS_ATOMICALLY. It has the callback call the
     * original by reflection, as Xposed does, which rules out ORIGINAL_SEES_ITS_CALLER.
     */
    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_REACHES_CALLER, Promise.SECOND_HOOK_IS_REFUSED,
                Promise.CLASS_STAYS_UNINITIALISED, Promise.FOLLOWS_REGISTER_NATIVES, Promise.HOOKS_CORE_INTERNALS,
                Promise.WORKS_WHEN_DEBUGGABLE);
    }
}
