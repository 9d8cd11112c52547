package arthook.life;

import arthook.Bystanders;
import arthook.Fault;
import arthook.Heap;
import arthook.HookedVictim;
import arthook.engine.Effect;
import arthook.engine.Rival;
import java.util.ArrayDeque;
import java.util.Queue;

/** What another thread can do to a hook, by the names of results/rivals.py. */
final class Rivals {
    static final String UNHOOK = "unhook";
    static final String HOOK_SAME = "hook-same";

    private Rivals() {}

    static Rival named(String name, LifeRound round) throws Throwable {
        switch (name) {
            case "call":
                return new Call(round);
            case "call-other":
                return callingAnother(round);
            case UNHOOK:
                return actor -> {
                    round.hooked.remove();
                    round.noteRival(0);
                };
            case HOOK_SAME:
                return actor -> round.noteRival(round.attempt(() -> round.hooked.installAnother(2)));
            case "hook-other":
                return hooking(new ArrayDeque<>(), round);
            case "hook-many":
                return hooking(round.life.crowd(), round);
            case "stack":
                return new Stack(round);
            case "suspend":
                return new Suspend(round);
            default:
                throw Fault.inconclusive("the agent has no rival " + name);
        }
    }

    /** It is hooked just before the victim, so that the two are likeliest to share a page or a bucket. */
    private static Rival callingAnother(LifeRound round) throws Throwable {
        round.neighbour = round.life.load(0);
        round.neighbour.install();
        return actor -> {
            round.neighbour.call(11);
            round.noteRival(0);
        };
    }

    private static Rival hooking(Queue<HookedVictim> others, LifeRound round) throws Exception {
        round.neighbour = round.life.load(0);
        return actor -> {
            round.neighbour.install();
            while (!others.isEmpty()) others.remove().install();
            round.noteRival(0);
        };
    }

    private static final class Call implements Rival {
        private final LifeRound round;

        Call(LifeRound round) {
            this.round = round;
        }

        @Override
        public void act(int actor) throws Throwable {
            round.noteRival(round.hooked.look(11));
        }

        /** The agent's own sites, in the callback and the original, have ids below 0. */
        @Override
        public Effect effect(boolean wasBlocked, int site) {
            if (wasBlocked && site < 0 && !round.hooked.isSynchronized()) {
                throw Fault.blocksCallers("another caller had to wait for this one to leave the callback or the original");
            }
            return wasBlocked ? Effect.BLOCKED : Effect.SURVIVED;
        }
    }

    private static final class Stack implements Rival {
        private final LifeRound round;

        Stack(LifeRound round) {
            this.round = round;
        }

        @Override
        public void act(int actor) {
            // One of these may be the thread that is paused.
            for (Thread thread : Bystanders.all()) thread.getStackTrace();
            round.noteRival(round.paused.getStackTrace().length > 0 ? 1 : 0);
        }

        @Override
        public boolean needsSuspension() {
            return true;
        }
    }

    /** One thread calls, and a second then suspends all. A caller that spins where ART cannot stop it deadlocks. */
    private static final class Suspend implements Rival {
        private final LifeRound round;

        Suspend(LifeRound round) {
            this.round = round;
        }

        @Override
        public void act(int actor) throws Throwable {
            if (actor == 0) {
                round.noteRival(round.hooked.look(11));
                return;
            }
            Heap.suspendAll();
        }

        @Override
        public int actors() {
            return 2;
        }

        @Override
        public boolean needsSuspension() {
            return true;
        }
    }
}
