package arthook.generated;

import arthook.Callback;
import arthook.Hook;
import arthook.Replacement;
import java.lang.reflect.Member;

/** A hook's callback or replacement. It notes what it is given, and does one thing more. */
public final class Behaviour implements Callback, Replacement {
    /** As in scenarios/generated/cases.py. */
    public enum Does {
        WATCHES, SETS_ARGUMENTS, SETS_RESULT, THROWS_BEFORE, THROWS_AFTER, CALLS_BEFORE, CALLS_AFTER,
        UNHOOKS_BEFORE, UNHOOKS_AFTER, RETURNS_INSTEAD, THROWS_INSTEAD, CALLS_ORIGINAL_INSTEAD,
    }

    Member target;
    Hook hook;

    private final String name;
    private final Does does;
    private final Object[] given;

    /** @param given the arguments, the result or the exception that it needs */
    public Behaviour(String name, Does does, Object... given) {
        this.name = name;
        this.does = does;
        this.given = given;
    }

    /** For one that makes a call. */
    public Behaviour(String name, Does does, Runnable call) {
        this(name, does, new Object[] {call});
    }

    boolean replaces() {
        return does.name().endsWith("_INSTEAD");
    }

    @Override
    public void before(Object receiver, Object[] arguments) {
        Steps.note(name + " before" + Values.shown(receiver, arguments));
        if (does == Does.SETS_ARGUMENTS && given.length > 0) System.arraycopy(given, 0, arguments, 0, given.length);
        act(Does.THROWS_BEFORE, Does.CALLS_BEFORE, Does.UNHOOKS_BEFORE);
    }

    @Override
    public Object after(Object result) {
        // No adapter promises whether these two get their second half.
        if (does != Does.THROWS_BEFORE && does != Does.UNHOOKS_BEFORE) Steps.note(name + " after " + Values.shown(result));
        act(Does.THROWS_AFTER, Does.CALLS_AFTER, Does.UNHOOKS_AFTER);
        return does == Does.SETS_RESULT ? given[0] : result;
    }

    @Override
    public Object call(Object receiver, Object[] arguments) throws Throwable {
        Steps.note(name + " instead" + Values.shown(receiver, arguments));
        if (does == Does.THROWS_INSTEAD) throw (Throwable) given[0];
        return does == Does.RETURNS_INSTEAD ? given[0] : Steps.callOriginal(target, receiver, given.clone());
    }

    private void act(Does throwing, Does calling, Does unhooking) {
        if (does == throwing) Steps.raise((Throwable) given[0]);
        if (Steps.isInNestedCall()) return;
        if (does == calling) ((Runnable) given[0]).run();
        if (does != unhooking) return;
        try {
            hook.remove();
        } catch (Throwable thrown) {
            // Many frameworks would drop it.
            Steps.note("unhooking threw " + Values.shown(thrown));
            Steps.surprise = thrown;
        }
    }
}
