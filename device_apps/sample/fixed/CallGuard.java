package arthook.sample;

interface CallGuard {
    Guard GUARD = Guard.COPYING;
}
