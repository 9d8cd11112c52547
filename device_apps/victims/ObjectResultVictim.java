package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A method whose result is an object, which moves on its way back to the caller. */
public final class ObjectResultVictim implements Victim {
    static int[] victim(int x) {
        int[] result = Probe.watched(new int[] {(x * 31) ^ (x >>> 3)});
        Probe.insideOriginal();
        return result;
    }

    @Override
    public Member target() throws Exception {
        return ObjectResultVictim.class.getDeclaredMethod("victim", int.class);
    }

    @Override
    public long call(int x) {
        return victim(x)[0];
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
