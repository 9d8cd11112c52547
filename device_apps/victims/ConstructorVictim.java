package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A constructor, whose receiver is only half made while the hook runs. */
public final class ConstructorVictim implements Victim {
    static final class Made {
        final int value;

        Made(int[] box) {
            Probe.watched(this);
            Probe.insideOriginal();
            value = (box[0] * 31) ^ (box[0] >>> 3);
        }
    }

    @Override
    public Member target() throws Exception {
        return Made.class.getDeclaredConstructor(int[].class);
    }

    @Override
    public long call(int x) {
        return new Made(Probe.watched(new int[] {x})).value;
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
