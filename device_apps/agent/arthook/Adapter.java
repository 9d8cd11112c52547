package arthook;

import java.lang.reflect.Member;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Drives one hook framework through its public API. Needs a public no-argument constructor. */
public interface Adapter {
    /** Loads and initialises the framework, with the options that the user set for this build. */
    void start(Map<String, String> options) throws Throwable;

    /**
     * Hooks a method or constructor. From then on each call runs {@code callback.before}, the
     * original, and {@code callback.after}.
     *
     * @throws Unsupported if the framework does not claim to hook this kind of member
     */
    Hook hook(Member target, Callback callback) throws Throwable;

    /** Hooks a method so that {@code replacement} runs and the original does not. */
    default Hook replace(Member target, Replacement replacement) throws Throwable {
        throw new Unsupported("the adapter cannot replace a method");
    }

    /** Runs a hooked method's original and no callback. Throws what the original throws, unwrapped. */
    default Object callOriginal(Member target, Object receiver, Object[] arguments) throws Throwable {
        throw new Unsupported("the adapter cannot call the original directly");
    }

    /** Discards a method's compiled code, and with it the copies of what it inlined. */
    default void deoptimise(Member method) throws Throwable {
        throw new Unsupported("the adapter cannot deoptimise");
    }

    /** Asked after {@link #start}. */
    default Set<Promise> promises() {
        return Collections.emptySet();
    }
}
