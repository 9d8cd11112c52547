package arthook.stress;

import arthook.HookedVictim;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Threads that share out the calls, make garbage between them unless they are flat out, and can be parked between them. */
public final class Callers {
    private static final int GARBAGE_ARRAYS_PER_CALL = 32;
    private static final int GARBAGE_ARRAY_BYTES = 512;

    private final class Caller extends Thread {
        private final int first;
        private volatile boolean inCall;
        private volatile boolean hasMadeItsShare;
        private volatile Object garbage;
        private long sum;
        private volatile int flatOutCalls;

        Caller(int first) {
            super("arthook-caller-" + first);
            this.first = first;
        }

        @Override
        public void run() {
            try {
                for (long x = first; x < calls; x += threads.size()) {
                    if (x == calls / 2) halfway.run();
                    sum += call((int) x);
                }
                hasMadeItsShare = true;
                // These are not in the checksum.
                for (int x = first; wantsMore.call(); x++) call(x);
            } catch (Throwable thrown) {
                getUncaughtExceptionHandler().uncaughtException(this, thrown);
            }
        }

        private long call(int x) throws Throwable {
            if (areFlatOut) flatOutCalls++;
            else for (int i = 0; i < GARBAGE_ARRAYS_PER_CALL; i++) garbage = new byte[GARBAGE_ARRAY_BYTES];
            enter();
            long result = hooked.call(x);
            inCall = false;
            return result;
        }

        // No lock on the usual path: it would order the very threads that should race.
        private void enter() throws InterruptedException {
            for (inCall = true; parked; inCall = true) {
                inCall = false;
                synchronized (Callers.this) {
                    while (parked) Callers.this.wait();
                }
            }
        }
    }

    private final List<Caller> threads = new ArrayList<>();
    private final int calls;
    private Runnable halfway;
    private Callable<Boolean> wantsMore = () -> false;
    private volatile HookedVictim hooked;
    private volatile boolean parked;
    private volatile boolean areFlatOut;

    public Callers(HookedVictim hooked, int calls, int threadCount) {
        this.hooked = hooked;
        this.calls = calls;
        for (int i = 0; i < threadCount; i++) threads.add(new Caller(i));
    }

    /** Has them go on after their share, for as long as this says so. */
    void goOnWhile(Callable<Boolean> condition) {
        wantsMore = condition;
    }

    /** Makes every call and returns the sum of the results. One caller runs {@code halfway}. */
    public long run(Runnable halfway) throws InterruptedException {
        this.halfway = halfway;
        for (Caller caller : threads) caller.start();
        long checksum = 0;
        for (Caller caller : threads) {
            caller.join();
            checksum += caller.sum;
        }
        return checksum;
    }

    void goFlatOut() {
        areFlatOut = true;
    }

    long flatOutCalls() {
        long all = 0;
        for (Caller caller : threads) all += caller.flatOutCalls;
        return all;
    }

    boolean oweCalls() {
        for (Caller caller : threads) {
            if (!caller.hasMadeItsShare) return true;
        }
        return false;
    }

    HookedVictim hooked() {
        return hooked;
    }

    void switchTo(HookedVictim next) {
        hooked = next;
    }

    /** Returns once no caller is inside a call. If one never leaves, the watchdog ends the run. */
    void park() throws InterruptedException {
        parked = true;
        for (Caller caller : threads) {
            while (caller.inCall) Thread.sleep(0, 100_000);
        }
    }

    synchronized void resume() {
        parked = false;
        notifyAll();
    }
}
