package arthook.engine;

import arthook.Bystanders;
import arthook.Event;
import arthook.Trap;

/** One round, in which the rival acts if the step comes to an armed spot. */
final class Attempt implements Round.Steps {
    // Sending them allocates nothing: a new object could take over a class's old address, and change
    // how a stale pointer fails.
    private static final Event PAUSED = new Event("paused").withSlots("order", "spot", "site", "acts_itself");
    private static final Event ACTED = new Event("acted").withSlots("order");

    private final int order;
    private final Pairing pairing;
    private final ArmedSpots armed;
    private final RivalThreads threads;
    private final Round round;
    private final Rival rival;
    /** Where ART can suspend it, the thread can do an invisible rival's work itself, which is quicker. */
    private final boolean actsItself;
    private int outcome = Trap.NOT_REACHED;
    private volatile boolean hasBegun;
    private volatile long rivalNs;

    Attempt(RaceOrder order, Pairing pairing, ArmedSpots armed, RivalThreads threads) throws Throwable {
        this.order = order.id;
        this.pairing = pairing;
        this.armed = armed;
        this.threads = threads;
        round = pairing.newRound();
        rival = pairing.rivalIn(round, order.isEarly);
        actsItself = rival.isInvisible() && !armed.usesTrap();
    }

    /** Null if the step came to no spot. */
    Effect run() throws Throwable {
        String result = round.run(this);
        if (outcome == Trap.NOT_REACHED) return null;
        pairing.wasBlocked = outcome == Trap.BLOCKED;
        // Before the check, which may run more rounds, whose GCs could put the class back.
        Effect effect = outcome == Trap.STILL_WAITING ? Effect.STILL_WAITING : rival.effect(pairing.wasBlocked, armed.site());
        if (hasBegun) pairing.check(round, result);
        if (!rival.isInvisible()) threads.runOnEach(rival.actors(), round::checkFromAnotherThread);
        if (outcome == Trap.RAN && !actsItself) pairing.usualNs = rivalNs;
        return effect;
    }

    @Override
    public boolean take(String step, Task body) throws Throwable {
        if (rival.spansTheStep()) {
            Trap.require();
            Trap.watch();
            // Such a rival is given one spot at a time.
            reportPause(armed.first(), armed.first().sites[0], false);
        }
        rival.beforeStep();
        if (actsItself) {
            armed.arm(rival, this::actHere, this::letRivalEnd);
        } else {
            Trap.require();
            boolean isCautious = !pairing.wasBlocked || pairing.usualNs == 0 || armed.includesOurs();
            threads.standBy(rival, pairing.usualNs, isCautious, this::report, this::actTimed);
            armed.arm(rival, Trap::pause, this::letRivalEnd);
        }
        if (round.watchesBystanders()) Bystanders.watch();
        body.run();
        Bystanders.awaitRest();
        armed.disarm();
        if (!actsItself) outcome = threads.dismiss();
        rival.atNextSite();
        rival.afterStep();
        // A rival that was kept from beginning has done no damage to look for.
        return outcome == Trap.NOT_REACHED || hasBegun;
    }

    /** Before the rival acts, so that a dead process has still said where it was. */
    private void report() {
        hasBegun = true;
        reportPause(armed.cameTo(), armed.site(), actsItself);
    }

    private void reportPause(Spot spot, int site, boolean isActingItself) {
        PAUSED.set(0, order).set(1, spot.index).set(2, site).set(3, isActingItself ? 1 : 0).send();
    }

    /** It is reported as an act of this thread's, as a GC may be unable to end at this place. */
    private void letRivalEnd() {
        if (!rival.spansTheStep()) return;
        report();
        rival.atNextSite();
        ACTED.set(0, order).send();
    }

    private void actHere() {
        report();
        try {
            rival.act(0);
        } catch (Throwable thrown) {
            // The build's code lies between here and the round, and could swallow it.
            Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
        }
        outcome = Trap.RAN;
        ACTED.set(0, order).send();
    }

    private void actTimed(int actor) throws Throwable {
        long start = Trap.cpuNanos();
        rival.act(actor);
        rivalNs += Trap.cpuNanos() - start;
    }
}
