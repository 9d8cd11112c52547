package arthook.engine;

import arthook.Fault;
import arthook.Trap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** One step and one rival. Wherever the pause, the two must end as they do one after the other. */
final class Pairing {
    private final Workload workload;
    private final String step;
    private final String rivalName;
    /** Learnt from the framework itself, which may stack a second hook, replace the first or refuse. */
    private final Set<String> allowed = new LinkedHashSet<>();

    /** The CPU time of the rival with nothing in its way, or 0. */
    long usualNs;
    boolean wasBlocked;

    Pairing(Workload workload, String step, String rivalName) {
        this.workload = workload;
        this.step = step;
        this.rivalName = rivalName;
    }

    Round newRound() throws Throwable {
        return workload.newRound(Collections.singleton(step));
    }

    Rival rivalIn(Round round, boolean hasOneTry) throws Throwable {
        int checkpoint = 1 + Arrays.asList(MidGcRival.NAMES).indexOf(rivalName);
        if (checkpoint > 0) return new MidGcRival(round, checkpoint);
        return rivalName.equals(GcRival.NAME) ? new GcRival(round, hasOneTry) : round.rival(rivalName);
    }

    /** Runs the two orders, unless it has already. */
    void rehearse() throws Throwable {
        if (!allowed.isEmpty() || workload.judgesItself()) return;
        for (boolean isRivalFirst : new boolean[] {true, false}) {
            Round round = newRound();
            Rival rival = rivalIn(round, false);
            allowed.add(round.run((name, body) -> {
                if (!isRivalFirst) body.run();
                if (!rival.isInvisible()) actAlone(rival);
                if (isRivalFirst) body.run();
                return true;
            }));
            if (rival.isInvisible()) return;
        }
    }

    void check(Round round, String result) throws Throwable {
        rehearse();
        if (allowed.contains(result) || workload.judgesItself()) return;
        throw round.refusal() != null ? round.refusal() : Fault.wrongValue(result + ". One after the other, they give: " + allowed);
    }

    private void actAlone(Rival rival) throws Throwable {
        Trap.require();
        long start = Trap.cpuNanos();
        for (int actor = 0; actor < rival.actors(); actor++) rival.act(actor);
        usualNs = Trap.cpuNanos() - start;
    }
}
