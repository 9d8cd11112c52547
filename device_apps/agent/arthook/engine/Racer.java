package arthook.engine;

import arthook.Context;
import arthook.Event;
import arthook.Trap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries out race orders, and reports every attempt. */
final class Racer {
    /** A background GC just before ours can put a class back. As MAX_ATTEMPTS in planner.py. */
    private static final int MAX_ATTEMPTS = 3;

    private final Workload[] workloads;
    private final boolean hasLibraries;
    private final RivalThreads threads = new RivalThreads();
    private final Map<String, Pairing> pairings = new HashMap<>();

    Racer(Context context, Workload[] workloads) {
        this.workloads = workloads;
        hasLibraries = context.has("libraries");
        if (hasLibraries) Trap.loadSites(context);
    }

    void carryOut(RaceOrder order) throws Throwable {
        Workload workload = workloads[order.workload];
        for (int left = order.plainRounds; left > 0; left--) workload.newRound(Collections.emptySet()).run(null);
        String key = order.workload + "/" + order.step + "/" + order.rival;
        if (!pairings.containsKey(key)) pairings.put(key, new Pairing(workload, order.step, order.rival));
        Pairing pairing = pairings.get(key);
        if (!order.isEarly) pairing.rehearse();
        if (order.armsAll) {
            raceAsTheyCome(order, pairing, order.spots);
        } else {
            for (Spot spot : order.spots) raceAsTheyCome(order, pairing, Collections.singletonList(spot));
        }
    }

    private void raceAsTheyCome(RaceOrder order, Pairing pairing, List<Spot> spots) throws Throwable {
        List<Spot> left = new ArrayList<>(spots);
        for (int idle = 0; idle < order.patience && !left.isEmpty(); idle++) {
            ArmedSpots armed = new ArmedSpots(left);
            if (hasLibraries && armed.usesTrap()) Trap.findLibraries();
            Effect effect = new Attempt(order, pairing, armed, threads).run();
            if (effect == null) continue;
            Spot spot = armed.cameTo();
            new Event("raced").with("order", order.id).with("spot", spot.index).with("site", armed.site())
                    .with("effect", effect).send();
            boolean triesAgain = effect.isWorthAnotherAttempt() && workloads[order.workload].repeats();
            if (!triesAgain || ++spot.attempts == MAX_ATTEMPTS) left.remove(spot);
            idle = -1;
        }
        for (Spot spot : left) new Event("missed").with("order", order.id).with("spot", spot.index).send();
    }
}
