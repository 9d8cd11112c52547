package example;

import arthook.Probe;
import arthook.Victim;
import java.lang.reflect.Member;

/** A method that takes an object and returns one. */
public final class TextVictim implements Victim {
    static String greet(String name) {
        Probe.insideOriginal();
        return "hello " + name;
    }

    @Override
    public Member target() throws Exception {
        return TextVictim.class.getDeclaredMethod("greet", String.class);
    }

    @Override
    public long call(int x) {
        return greet(Integer.toString(x)).hashCode();
    }

    @Override
    public long expected(int x) {
        return ("hello " + x).hashCode();
    }
}
