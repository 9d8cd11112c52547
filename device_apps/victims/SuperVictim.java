package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A method that is reached through {@code super}. Its original must not dispatch to the override again. */
public final class SuperVictim implements Victim {
    public static class Base {
        private int factor = 31;

        public int mix(int x) {
            Probe.insideOriginal();
            return x * factor;
        }
    }

    public static final class Derived extends Base {
        @Override
        public int mix(int x) {
            return super.mix(x) ^ (x >>> 3);
        }
    }

    private final Base object = new Derived();

    @Override
    public Member target() throws Exception {
        return Base.class.getDeclaredMethod("mix", int.class);
    }

    @Override
    public long call(int x) {
        return Probe.watched(object).mix(x);
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
