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

/** Runs the host's armings, each {@code victim/rival/spot}, on a fresh victim and hook. */
public final class Sweeper implements Scenario {
    /** A background GC just before ours can put the class back, and a bystander can lift a breakpoint. */
    private static final int TRIES = 3;
    /** Before a refusal is put down to the paused thread's guard, and not to a bystander's. */
    private static final int TRIES_BESIDE_BYSTANDERS = 8;

    private final Map<String, Race> races = new HashMap<>();
    private Context context;

    @Override
    public void run(Context context) throws Throwable {
        this.context = context;
        Heap.makeRoom();
        String[] victims = context.list("victims");
        if (!context.flag("first_hook")) Cycle.run(new Subject(context, victims[0], 0), step -> false);
        if (context.has("libraries")) Trap.loadSites(context);
        for (String arming : context.list("armings")) {
            String[] parts = arming.split("/");
            String effect;
            int tries = 0;
            do {
                new Event("arming").send();
                effect = arm(victims[Integer.parseInt(parts[0])], parts[1], new Spot(parts[2]));
            } while ((effect.equals("unmoved") || effect.equals("not-reached")) && ++tries < TRIES);
            new Event("survived").with("effect", effect).send();
        }
    }

    /** The rival is named by its class, and the GC by none. */
    private String arm(String victim, String rival, Spot spot) throws Throwable {
        if (spot.isTraps && context.has("libraries")) Trap.findLibraries();
        if (rival.isEmpty()) {
            int gcTries = Bystanders.exist() ? TRIES_BESIDE_BYSTANDERS : 1;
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
