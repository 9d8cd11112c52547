package arthook.stress;

import java.util.Locale;

/** What a probe did, if the process lives to tell. */
enum Effect {
    MOVED, REFUSED, SURVIVED, BLOCKED, UNMOVED, NOT_REACHED;

    boolean provesNothing() {
        return this == UNMOVED || this == NOT_REACHED;
    }

    /** As the host spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
