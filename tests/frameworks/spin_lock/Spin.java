package arthook.sample;

import dalvik.annotation.optimization.FastNative;

/** A lock for which a thread spins where ART cannot suspend it, as in a hand-written trampoline. */
final class Spin {
    @FastNative
    static native void lock();

    static native void unlock();
}
