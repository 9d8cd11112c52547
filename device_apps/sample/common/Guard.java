package arthook.sample;

/** Holds off every moving GC. One that lacks its symbols does nothing. */
final class Guard {
    static final Guard COPYING = new Guard(
            "_ZN3art2gc4Heap24IncrementDisableMovingGCEPNS_6ThreadE",
            "_ZN3art2gc4Heap24DecrementDisableMovingGCEPNS_6ThreadE");

    private final long increment;
    private final long decrement;

    Guard(String incrementSymbol, String decrementSymbol) {
        increment = Art.symbol(incrementSymbol);
        decrement = Art.symbol(decrementSymbol);
    }

    boolean works() {
        return increment != 0 && decrement != 0;
    }

    void hold() {
        if (increment != 0) Art.callOnHeap(increment);
    }

    void release() {
        if (decrement != 0) Art.callOnHeap(decrement);
    }
}
