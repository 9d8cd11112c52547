package arthook.victims;

import arthook.Victim;
import java.lang.reflect.Member;

/** For scenarios whose callback changes an int argument and an int result. No plugin replaces it. */
public final class RaceVictim implements Victim {
    static int victim(int x) {
        return x * 31 + 7;
    }

    @Override
    public Member target() throws Exception {
        return RaceVictim.class.getDeclaredMethod("victim", int.class);
    }

    @Override
    public long call(int x) {
        return victim(x);
    }

    @Override
    public long expected(int x) {
        return x * 31 + 7;
    }
}
