package arthook.stress;

import arthook.Bystanders;
import arthook.Context;
import arthook.Event;
import arthook.Heap;
import arthook.Scenario;
import arthook.Subject;
import arthook.Trap;
import arthook.rivals.Rival;
import java.util.HashMap;
import java.util.Map;

/** Runs the host's armings, each {@code victim/rival/spot}, one after another. */
public final class Sweeper implements Scenario {
    /** A background GC just before ours can put the class back, and a bystander can lift a breakpoint. */
    private static final int TRIES = 3;
    /** Before a refusal is put down to the paused thread's guard, and not to a bystander's. */
    private static final int TRIES_BESIDE_BYSTANDERS = 8;

    private final Map<String, Race> races = new HashMap<>();
    private Context context;
    private WarmHook warmHook;

    @Override
    public void run(Context context) throws Throwable {
        this.context = context;
        warmHook = new WarmHook(context);
        Heap.makeRoom();
        String[] victims = context.list("victims");
        if (!context.flag("first_hook")) Cycle.run(new Subject(context, victims[0], 0), step -> false);
        if (context.has("libraries")) Trap.loadSites(context);
        String[] armings = context.list("armings");
        for (int at = 0; at < armings.length; at++) {
            String[] parts = armings[at].split("/");
            boolean isFirstHook = at == 0 && context.flag("first_hook");
            boolean isNextAlike = !isFirstHook && at + 1 < armings.length && areAlike(parts, armings[at + 1].split("/"));
            String effect;
            int tries = 0;
            do {
                if (tries > 0) new Event("trying-again").send();
                effect = arm(victims[Integer.parseInt(parts[0])], parts[1], new Spot(parts[2]), isNextAlike);
            } while (provedNothing(effect) && ++tries < TRIES);
            new Event("survived").with("effect", effect).send();
        }
    }

    static boolean provedNothing(String effect) {
        return effect.equals("unmoved") || effect.equals("not-reached");
    }

    /** They differ only in their site. */
    private static boolean areAlike(String[] one, String[] other) {
        if (!one[0].equals(other[0]) || !one[1].equals(other[1])) return false;
        Spot first = new Spot(one[2]);
        Spot second = new Spot(other[2]);
        return first.step == second.step && first.isTraps == second.isTraps;
    }

    /** The rival is named by its class, and the GC by none. */
    private String arm(String victim, String rival, Spot spot, boolean isNextAlike) throws Throwable {
        if (spot.isTraps && context.has("libraries")) Trap.findLibraries();
        if (rival.isEmpty()) {
            int gcTries = Bystanders.exist() ? TRIES_BESIDE_BYSTANDERS : 1;
            if (warmHook.serves(spot)) return warmHook.arm(victim, spot, gcTries, isNextAlike);
            return new Arming(new Subject(context, victim, 1), spot, gcTries).run();
        }
        String key = victim + " " + spot.step + " " + rival;
        if (!races.containsKey(key)) {
            Rival made = (Rival) Class.forName("arthook.rivals." + rival).getConstructor().newInstance();
            races.put(key, new Race(context, victim, spot.step, made));
        }
        return races.get(key).runAt(spot);
    }
}
