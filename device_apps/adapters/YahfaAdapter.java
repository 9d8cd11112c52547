package arthook.adapters;

import arthook.Promise;
import arthook.stubs.AroundAdapter;
import arthook.stubs.Interception;
import arthook.stubs.StaticStubs;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Drives YAHFA and its forks. Its names are written in full, as a fork's take their place. */
public final class YahfaAdapter extends AroundAdapter {
    @Override
    public void start(Map<String, String> options) throws ClassNotFoundException {
        Class.forName("lab.galaxy.yahfa.HookMain");
    }

    @Override
    protected void install(Member target, Interception interception) throws Exception {
        // As its own doHookDefault does.
        Class<?> owner = target.getDeclaringClass();
        Class.forName(owner.getName(), true, owner.getClassLoader());
        StaticStubs stubs = new StaticStubs(target, interception);
        interception.original = stubs::callBackup;
        lab.galaxy.yahfa.HookMain.backupAndHook(target, stubs.hook, stubs.backup);
    }

    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_REACHES_CALLER, Promise.FOLLOWS_REGISTER_NATIVES,
                Promise.HOOKS_CORE_INTERNALS, Promise.WORKS_WHEN_DEBUGGABLE, Promise.ORIGINAL_SEES_ITS_CALLER);
    }
}
