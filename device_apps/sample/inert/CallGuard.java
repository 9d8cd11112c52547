package arthook.sample;

/** The names' length is 24, not 22: a mistake that a published fix has made. */
interface CallGuard {
    Guard GUARD = new Guard(
            "_ZN3art2gc4Heap22IncrementDisableMovingGCEPNS_6ThreadE",
            "_ZN3art2gc4Heap22DecrementDisableMovingGCEPNS_6ThreadE");
}
