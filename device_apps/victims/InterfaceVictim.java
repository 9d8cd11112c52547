package arthook.victims;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A public method that is reached through an interface. */
public final class InterfaceVictim implements Victim {
    public interface Mixing {
        int mix(int x);
    }

    public static final class Mixer implements Mixing {
        private int factor = 31;

        @Override
        public int mix(int x) {
            Probe.insideOriginal();
            return (x * factor) ^ (x >>> 3);
        }
    }

    private final Mixing mixing = new Mixer();

    @Override
    public Member target() throws Exception {
        return Mixer.class.getDeclaredMethod("mix", int.class);
    }

    @Override
    public long call(int x) {
        return Probe.watched(mixing).mix(x);
    }

    @Override
    public long expected(int x) {
        return (x * 31) ^ (x >>> 3);
    }
}
