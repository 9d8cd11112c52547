package arthook.stubs;

import arthook.Hook;
import arthook.Replacement;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;

/** Where a generated stub sends the calls of one hooked method. */
public final class Interception {
    /** Must be set before the hook is live. */
    public volatile Replacement original;
    /** Null if the framework cannot unhook. */
    public volatile Hook removal;

    volatile Replacement body;
    final boolean isStatic;

    Interception(Member target) {
        isStatic = Modifier.isStatic(target.getModifiers());
    }

    /** @param all the receiver, if there is one, and then the arguments */
    public Object enter(Object[] all) throws Throwable {
        if (isStatic) return body.call(null, all);
        Object[] arguments = new Object[all.length - 1];
        for (int i = 0; i < arguments.length; i++) arguments[i] = all[i + 1];
        return body.call(all[0], arguments);
    }
}
