package arthook.sample;

/** Between closing and opening, ART holds back every GC until it is opened again. */
final class Gate {
    static void pass() {
        close();
        open();
    }

    private static native void close();

    private static native void open();
}
