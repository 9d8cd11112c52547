package arthook;

import java.lang.reflect.Member;

/**
 * A method to hook under stress. Needs a public no-argument constructor.
 *
 * <p>The agent loads the class afresh many times, and may call it from several threads at once. The
 * hooked method should call {@link Probe#insideOriginal}.
 */
public interface Victim {
    /** The method to hook. The agent watches its declaring class move. */
    Member target() throws Exception;

    /** Calls the target once, with arguments made from {@code x}, and digests the result. */
    long call(int x) throws Throwable;

    /** What {@code call(x)} must return, worked out without the target. */
    long expected(int x);
}
