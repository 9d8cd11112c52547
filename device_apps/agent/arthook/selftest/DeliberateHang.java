package arthook.selftest;

import arthook.Context;
import arthook.Scenario;

/** Logs the text of the setting {@code say}, then waits for a thread that spins for ever. */
public final class DeliberateHang implements Scenario, Runnable {
    private volatile boolean spins = true;

    @Override
    public void run(Context context) throws Exception {
        Class.forName("android.util.Log").getMethod("w", String.class, String.class)
                .invoke(null, "arthook", context.text("say"));
        Thread spinner = new Thread(this, "arthook-spinner");
        spinner.start();
        context.progress();
        spinner.join();
    }

    @Override
    public void run() {
        while (spins) {
            // Until the watchdog ends the process.
        }
    }
}
