package arthook.stress;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** One thread for all of a process's GCs at native sites. Starting one costs half as much as a GC. */
final class Standby extends Thread implements Executor {
    private final Semaphore given = new Semaphore(0);
    private volatile Runnable job;

    Standby() {
        super(Pause.RIVAL_THREAD);
        start();
    }

    /** The job before it must have begun. */
    @Override
    public void execute(Runnable next) {
        job = next;
        given.release();
    }

    @Override
    public void run() {
        while (true) {
            given.acquireUninterruptibly();
            job.run();
        }
    }
}
