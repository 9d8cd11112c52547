package arthook.stress;

import arthook.Context;
import arthook.Fault;
import arthook.Trap;
import arthook.rivals.Rival;
import java.util.LinkedHashSet;
import java.util.Set;

/** One step against one rival. Whatever the spot, they must end as one of the two orders does. */
final class Race {
    private final Context context;
    private final String victim;
    private final Cycle.Step step;
    private final Rival rival;
    /** Learnt from the framework itself, which may stack a second hook, replace the first or refuse. */
    private final Set<String> allowed = new LinkedHashSet<>();
    private long usualNs = Long.MAX_VALUE;

    Race(Context context, String victim, Cycle.Step step, Rival rival) throws Throwable {
        this.context = context;
        this.victim = victim;
        this.step = step;
        this.rival = rival;
        Trap.require();
        for (boolean rivalFirst : new boolean[] {true, false}) {
            Scene scene = newScene();
            if (!rivalFirst) scene.takeStep();
            long start = Trap.cpuNanos();
            for (Pause.Action action : actionsIn(scene)) action.run();
            usualNs = Math.min(usualNs, Trap.cpuNanos() - start);
            if (rivalFirst) scene.takeStep();
            allowed.add(scene.settle());
        }
    }

    Effect runAt(Spot spot) throws Throwable {
        Scene scene = newScene();
        Pause pause = Pause.onNewThreads(spot, rival.needsSuspension(), usualNs, actionsIn(scene));
        pause.arm();
        scene.takeStep();
        int outcome = pause.awaitRivals(rival.actors());
        if (scene.rivalRan) {
            String seen = scene.settle();
            if (!allowed.contains(seen)) throw scene.faultFor(seen, allowed);
        } else {
            scene.requireNoRefusal();
        }
        // From the other threads, which a lock that this one has kept would stop.
        pause.close(() -> scene.subject.look(7));
        boolean mayWait = rival.mayWaitForCallbacks() || scene.subject.isSynchronized();
        if (outcome == Trap.BLOCKED && spot.isInCallbackOrOriginal() && !mayWait) {
            throw Fault.blocksCallers("another caller had to wait for this one to leave the callback or the original");
        }
        return outcome == Trap.NOT_REACHED ? Effect.NOT_REACHED : outcome == Trap.BLOCKED ? Effect.BLOCKED : Effect.SURVIVED;
    }

    private Scene newScene() throws Throwable {
        Scene scene = new Scene(context, victim, step);
        rival.prepare(scene);
        return scene;
    }

    private Pause.Action[] actionsIn(Scene scene) {
        Pause.Action[] actions = new Pause.Action[rival.actors()];
        for (int i = 0; i < actions.length; i++) {
            int actor = i;
            actions[i] = () -> {
                int saw = rival.act(scene, actor);
                if (actor == 0) scene.noteRival(saw);
            };
        }
        return actions;
    }
}
