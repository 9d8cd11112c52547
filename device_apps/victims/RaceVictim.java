package arthook.victims;

import arthook.Victim;
import java.lang.reflect.Member;

/** For scenarios whose callback changes an int argument and an int result. No plugin replaces it. */
public final class RaceVictim implements Victim {
    /** Over 32 code units, so that a caller which gets hot before the hook cannot inline it. */
    static int victim(int x) {
        int low = (x & 0xff) * 31 + (x & 0xff00) * 31;
        int high = (x & 0xff0000) * 31 + (x & 0x0f000000) * 31 + (x & 0x30000000) * 31 + (x & 0xc0000000) * 31;
        return low + high + 7;
    }

    /** Quicker than reflection. It makes two calls a round, so that the victim gets hot and this does not. */
    public static void heat(int calls) {
        for (int i = 0; i < calls; i += 2) victim(victim(i));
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
