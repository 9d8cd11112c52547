package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A synchronized method, whose monitor must be held in the original and free afterwards. */
public final class SynchronizedVictim implements Victim {
    synchronized int victim(int x) {
        Probe.insideOriginal();
        return Thread.holdsLock(this) ? (x * 31) ^ (x >>> 3) : 0;
    }

    @Override
    public Member target() throws Exception {
        return SynchronizedVictim.class.getDeclaredMethod("victim", int.class);
    }

    @Override
    public long call(int x) {
        int result = Probe.watched(this).victim(x);
        return Thread.holdsLock(this) ? ~result : result;
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
