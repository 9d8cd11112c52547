package arthook;

import java.lang.reflect.Member;
import java.util.Map;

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
}
