package arthook.selftest;

import arthook.Context;
import arthook.Scenario;

/** Lets an exception end another thread, which Android's own handler would report as a kill. */
public final class DeliberateThrow implements Scenario, Runnable {
    @Override
    public void run(Context context) throws InterruptedException {
        Thread thrower = new Thread(this, "arthook-thrower");
        thrower.start();
        thrower.join();
    }

    @Override
    public void run() {
        throw new ArithmeticException("on purpose");
    }
}
