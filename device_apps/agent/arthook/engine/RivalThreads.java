package arthook.engine;

import arthook.Bystanders;
import arthook.Trap;
import java.util.concurrent.Semaphore;

/** Threads that wait for this one to be paused, and then act. They last, as starting one costs half a GC. */
final class RivalThreads {
    interface Actor {
        void act(int actor) throws Throwable;
    }

    private final Worker[] workers = new Worker[3];
    private final Semaphore ready = new Semaphore(0);
    private int busy;

    /**
     * @param usualNs the CPU time that the rival takes with nothing in its way
     * @param isCautious a spin, or a wait for a third thread, gets long to end by itself
     */
    void standBy(Rival rival, long usualNs, boolean isCautious, Runnable report, Actor actor) {
        int actors = rival.actors();
        Trap.watch();
        Trap.expectRivals(actors, rival.needsSuspension(), usualNs, isCautious, Bystanders.exist());
        for (int at = 0; at < actors; at++) {
            int number = at;
            give(number, () -> serve(number, report, actor));
        }
        ready.acquireUninterruptibly(actors);
        if (actors > 1) give(actors, Trap::referee);
    }

    /** Call it once the step is over. It waits for a rival that was blocked, and says what came of the pause. */
    int dismiss() {
        int outcome = Trap.dismissRivals();
        awaitAll();
        return outcome;
    }

    void runOnEach(int actors, Task task) {
        for (int at = 0; at < actors; at++) give(at, task);
        awaitAll();
    }

    private void serve(int number, Runnable report, Actor actor) throws Throwable {
        Trap.enlist(number);
        ready.release();
        Trap.awaitTurn(number);
        if (Trap.begin(number)) {
            if (number == 0) report.run();
            Trap.advance(number, Trap.ACTING);
            actor.act(number);
            Trap.advance(number, Trap.DONE);
        }
        // In native code, where it allocates nothing while the paused thread goes on.
        Trap.awaitStep();
    }

    private void give(int number, Task task) {
        if (workers[number] == null) (workers[number] = new Worker()).start();
        workers[number].task = task;
        workers[number].given.release();
        busy++;
    }

    private void awaitAll() {
        ready.acquireUninterruptibly(busy);
        busy = 0;
    }

    private final class Worker extends Thread {
        final Semaphore given = new Semaphore(0);
        volatile Task task;

        Worker() {
            super("arthook-rival");
            // Else a main that has raced would wait for it to end.
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                Trap.disown();
                while (true) {
                    given.acquireUninterruptibly();
                    task.run();
                    ready.release();
                }
            } catch (Throwable thrown) {
                getUncaughtExceptionHandler().uncaughtException(this, thrown);
            }
        }
    }
}
