package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Fault;
import arthook.Promise;
import arthook.Recorder;
import arthook.Reflection;
import arthook.Trap;
import arthook.Unsupported;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** A hook is on one body: it runs by whatever way that body is reached, and for no other. */
public final class Dispatch extends Cases {
    interface Named {
        String byInterface();
    }

    static class Base implements Named {
        @Override public String byInterface() { return "base"; }
        String inherited() { return "base"; }
        String overridden() { return "base"; }
        String hookedBelow() { return "base"; }
        String bySuper() { return "base"; }
        String atBothLevels() { return "base"; }
        String forLater() { return "base"; }
        public String reflected() { return "base"; }
        private String hidden() { return "base"; }
        String callHidden() { return hidden(); }
    }

    static class Derived extends Base {
        @Override String overridden() { return "derived"; }
        @Override String hookedBelow() { return "derived"; }
        @Override String bySuper() { return "derived of " + super.bySuper(); }
        @Override String atBothLevels() { return "derived of " + super.atBothLevels(); }
        String hidden() { return "derived"; }
    }

    /** Named only in a string, so that not even the verifier loads it early. */
    public static final class Later extends Base {
        @Override String forLater() { return "later of " + super.forLater(); }
    }

    // The native body that they are given calls inside.
    static final class BoundEarly {
        static native int victim(int x);
        static void inside() {}
    }

    static final class BoundLate {
        static native int victim(int x);
        static void inside() {}
    }

    static final class Lazy {
        static int first = plus(1);

        static int plus(int x) {
            lazyHasRun = true;
            return 40 + x;
        }
    }

    /** The interpreter learns a shortcut at once, and the JIT needs far more. */
    private static final int CALLS_TO_SETTLE = 3;

    private static boolean lazyHasRun;
    private static int runs;
    private final Base base = new Base();
    private final Base derived = new Derived();

    static String familiar() { return "familiar"; }
    static String callFamiliar() { return familiar(); }
    static void counted(int x) { runs++; }

    @Override
    void cases() {
        add("through an interface", () -> expectHooked(ofBase("byInterface"), ((Named) derived)::byInterface, "base"));
        add("inherited", () ->
                expect("the receiver", expectHooked(ofBase("inherited"), derived::inherited, "base").receiver, derived));
        add("an override is not hooked with its base", () -> {
            Recorder recorder = expectHooked(ofBase("overridden"), base::overridden, "base");
            expect("the override's result", derived.overridden(), "derived");
            recorder.expectCalls(2, 2);
        });
        add("a base is not hooked with its override", () -> {
            Recorder recorder = expectHooked(named(Derived.class, "hookedBelow"), derived::hookedBelow, "derived");
            expect("the base's result", base.hookedBelow(), "base");
            recorder.expectCalls(2, 2);
        });
        add("through super", () -> expectHooked(ofBase("bySuper"), derived::bySuper, "derived of base"));
        add("an override and its base", () -> {
            Recorder ofBase = record(ofBase("atBothLevels"));
            expectHooked(named(Derived.class, "atBothLevels"), derived::atBothLevels, "derived of base");
            ofBase.expectCalls(2, 2);
        });
        add("a private method with a namesake below", () -> expectHooked(ofBase("hidden"), derived::callHidden, "base"));
        add("through reflection", () -> expectHooked(ofBase("reflected"), () -> ofBase("reflected").invoke(derived), "base"));
        add("from a call site that has run before", () -> {
            for (int i = 0; i < CALLS_TO_SETTLE; i++) callFamiliar();
            expectHooked(own("familiar"), Dispatch::callFamiliar, "familiar");
        });
        add("hooking does not run the method", () -> {
            record(own("counted"));
            expect("runs of the original", runs, 0);
        });
        add("a subclass loaded later", () -> {
            Recorder recorder = expectHooked(ofBase("forLater"), base::forLater, "base");
            Base later = (Base) Class.forName(Dispatch.class.getName() + "$Later").getConstructor().newInstance();
            expect("the subclass's result", later.forLater(), "later of base");
            recorder.expectCalls(3, 3);
        });
        add("an interface's default method", this::defaultMethod);
        add("a native method registered after its hook", this::boundLate);
        add("a class initialised after its hook", this::initialisedLate);
    }

    /** ART gives each class that inherits one a copy of it. */
    private void defaultMethod() throws Throwable {
        if (Reflection.find("java.util.function.Function") == null) throw new Unsupported("there are none before Android 7");
        Comparator<String> early = new DefaultMethods.Early();
        early.reversed();
        Recorder recorder = new Recorder();
        boolean isHooked = isAccepted(() -> context.hook(Comparator.class.getMethod("reversed"), recorder));
        @SuppressWarnings("unchecked")
        Comparator<String> late = (Comparator<String>) Class.forName(DefaultMethods.class.getName() + "$Late").getConstructor().newInstance();
        for (Comparator<String> each : Arrays.asList(early, late)) {
            expect("the result", each.reversed().compare("", ""), each.compare("", ""));
            if (isHooked && recorder.receiver != each) {
                throw Fault.hookMissed("the hook was accepted, and does not run for a class loaded " + (each == early ? "before" : "after") + " it");
            }
        }
    }

    private void boundLate() throws Throwable {
        context.require(Promise.FOLLOWS_REGISTER_NATIVES);
        Trap.load();
        Trap.bindVictim(BoundEarly.class);
        // Initialises the class, which is another case's matter.
        BoundLate.inside();
        Recorder recorder = record(named(BoundLate.class, "victim"));
        Trap.bindVictim(BoundLate.class);
        expect("the result", BoundLate.victim(3), BoundEarly.victim(3));
        recorder.expectCalls(1, 1);
    }

    private void initialisedLate() throws Throwable {
        context.require(Promise.CLASS_STAYS_UNINITIALISED);
        Recorder recorder = record(named(Lazy.class, "plus"));
        if (lazyHasRun) throw Fault.wrongValue("hooking ran the class's initialiser");
        expect("what the initialiser got", Lazy.first, 41);
        // The initialiser's own call may come before the hook is in place.
        recorder.result = null;
        expect("the result", Lazy.plus(2), 42);
        if (recorder.result == null) throw Fault.hookMissed("the hook was lost as the class was initialised");
    }

    private static Method ofBase(String name) throws NoSuchMethodException {
        return named(Base.class, name);
    }
}
