package arthook.engine;

import java.util.Locale;

/** What came of a pause, if the process lives to tell. */
public enum Effect {
    MOVED, REFUSED, OVERLAPPED, SURVIVED, BLOCKED, UNMOVED, NOT_OVERLAPPED, GUARD_HELD, STILL_WAITING;

    boolean isWorthAnotherAttempt() {
        return this == UNMOVED || this == GUARD_HELD;
    }

    /** As the host spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
