package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** An instance method with an object argument. Both move, and the result depends on both. */
public final class InstanceVictim implements Victim {
    private int factor = 31;

    int victim(int[] box) {
        Probe.insideOriginal();
        return (box[0] * factor) ^ (box[0] >>> 3);
    }

    @Override
    public Member target() throws Exception {
        return InstanceVictim.class.getDeclaredMethod("victim", int[].class);
    }

    @Override
    public long call(int x) {
        return Probe.watched(this).victim(Probe.watched(new int[] {x}));
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
