package arthook.adapters;

import arthook.Promise;
import arthook.stubs.AroundAdapter;
import arthook.stubs.Interception;
import arthook.stubs.StaticStubs;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Drives SandHook's own API and its forks'. Its names are written in full, as a fork's take their place. */
public final class SandHookAdapter extends AroundAdapter {
    @Override
    public void start(Map<String, String> options) throws ClassNotFoundException {
        // It means that the app is debuggable.
        com.swift.sandhook.SandHookConfig.DEBUG = Boolean.getBoolean("arthook.debuggable");
        Class.forName("com.swift.sandhook.SandHook");
    }

    @Override
    protected void install(Member target, Interception interception) throws Exception {
        StaticStubs stubs = new StaticStubs(target, interception);
        interception.original = (receiver, arguments) ->
                com.swift.sandhook.SandHook.callOriginMethod(target, stubs.backup, receiver, arguments);
        com.swift.sandhook.SandHook.hook(
                new com.swift.sandhook.wrapper.HookWrapper.HookEntity(target, stubs.hook, stubs.backup, false));
    }

    @Override
    public Set<Promise> promises() {
        return EnumSet.of(Promise.CALLBACK_THROW_REACHES_CALLER, Promise.SECOND_HOOK_IS_REFUSED,
                Promise.FOLLOWS_REGISTER_NATIVES, Promise.HOOKS_CORE_INTERNALS, Promise.WORKS_WHEN_DEBUGGABLE,
                Promise.HOOKS_ATOMICALLY, Promise.ORIGINAL_SEES_ITS_CALLER);
    }
}
