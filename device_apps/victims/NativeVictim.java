package arthook.victims;

import arthook.Probe;
import arthook.Trap;
import arthook.Victim;
import java.lang.reflect.Member;

/** A native method, whose body is in the trap library. */
public final class NativeVictim implements Victim {
    public NativeVictim() {
        Trap.load();
        Trap.bindVictim(NativeVictim.class);
    }

    static native int victim(int x);

    static void inside() {
        Probe.insideOriginal();
    }

    @Override
    public Member target() throws Exception {
        return NativeVictim.class.getDeclaredMethod("victim", int.class);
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
