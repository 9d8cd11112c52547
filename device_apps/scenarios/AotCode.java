package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Aot;
import arthook.Heap;
import arthook.Unsupported;
import java.lang.reflect.Method;

/** Victims and callers that dex2oat has compiled, as it does an installed app's. See aot.py. */
public final class AotCode extends Cases {
    /** On ARM a static method gets its code only once ART has been asked often enough for its class. */
    private static final int ASKS_BEFORE_VISIBLE = 300;

    private Class<?> victims;

    @Override
    void cases() throws Exception {
        ClassLoader loader = (ClassLoader) Class.forName("dalvik.system.PathClassLoader")
                .getConstructor(String.class, ClassLoader.class)
                .newInstance(context.text("aot_jar"), Object.class.getClassLoader());
        for (int i = 0; i < ASKS_BEFORE_VISIBLE; i++) victims = Class.forName("arthook.scenarios.AotVictims", true, loader);
        add("a static victim and its caller", () -> called("plain", "callPlain", 33));
        add("an instance victim and its caller", () -> called("onInstance", "callOnInstance", 39));
        add("one of two methods that share code", () -> {
            Method twin = compiled("twinB");
            context.hook(compiled("twinA"), adding(100));
            expect("the hooked one", named(victims, "twinA").invoke(null, 1), 142);
            expect("the other", twin.invoke(null, 1), 42);
        });
        add("both of two methods that share code", () -> {
            Method first = compiled("pairA");
            Method second = compiled("pairB");
            context.hook(first, adding(100));
            context.hook(second, adding(2000));
            expect("the first", first.invoke(null, 1), 144);
            expect("the second", second.invoke(null, 1), 2044);
        });
    }

    private void called(String victim, String callerName, int expected) throws Throwable {
        Method caller = compiled(callerName);
        expectHooked(compiled(victim), () -> {
            Heap.collectOutsideCalls();
            return caller.invoke(null, 1);
        }, expected);
    }

    private Method compiled(String name) throws Exception {
        Method method = named(victims, name);
        if (!Aot.hasCompiled(method)) throw new Unsupported("this runtime does not run what dex2oat made of " + name);
        return method;
    }
}
