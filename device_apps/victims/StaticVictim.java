package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A static method with no reference among its arguments, so only its class can go stale. */
public final class StaticVictim implements Victim {
    static int victim(int x) {
        Probe.insideOriginal();
        return (x * 31) ^ (x >>> 3);
    }

    @Override
    public Member target() throws Exception {
        return StaticVictim.class.getDeclaredMethod("victim", int.class);
    }

    @Override
    public long call(int x) {
        return victim(x);
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
