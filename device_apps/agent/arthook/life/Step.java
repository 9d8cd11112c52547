package arthook.life;

import java.util.Locale;

/** The steps in the life of a hook, as in scenarios/hook_life.py. */
enum Step {
    UNHOOKED_CALL, INSTALL, FIRST_CALL, CALL, THROW, WARM_CALL, SECOND_INSTALL, REMOVE;

    /** Begins the name of a step that is taken on a compiled method. */
    static final String COMPILED = "compiled-";

    final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    boolean changesHooks() {
        return this == INSTALL || this == SECOND_INSTALL || this == REMOVE;
    }
}
