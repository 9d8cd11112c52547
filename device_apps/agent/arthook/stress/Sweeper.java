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

/** Runs the host's armings one after another. */
public final class Sweeper implements Scenario {
    /** A background GC just before ours can put the class back, and a bystander can lift a breakpoint. */
    private static final int TRIES = 3;
    /** Before a refusal is put down to the paused thread's guard, and not to a bystander's. */
    private static final int TRIES_BESIDE_BYSTANDERS = 8;

    /** The host writes it as {@code victim/rival/spot}. A rival is named by its class, and the GC by none. */
    private static final class Order {
        final String victim;
        final String rival;
        final Spot spot;

        Order(String code, String[] victims) {
            String[] parts = code.split("/");
            victim = victims[Integer.parseInt(parts[0])];
            rival = parts[1];
            spot = new Spot(parts[2]);
        }

        boolean differsOnlyInSiteFrom(Order other) {
            return other != null && victim.equals(other.victim) && rival.equals(other.rival)
                    && spot.step == other.spot.step && spot.isTraps == other.spot.isTraps;
        }
    }

    private final Map<String, Race> races = new HashMap<>();
    private Context context;
    private WarmHook warmHook;
    private Aftercheck aftercheck;

    @Override
    public void run(Context context) throws Throwable {
        this.context = context;
        Heap.makeRoom();
        String[] victims = context.list("victims");
        boolean hasFirstHook = context.flag("first_hook");
        // Mark-compact moves a class only over ballast, which a fresh victim has for one move.
        boolean alwaysMoves = context.flag("has_gcs") && !Heap.leavesSettledObjects();
        warmHook = alwaysMoves ? new WarmHook(context) : null;
        aftercheck = new Aftercheck(alwaysMoves && context.flag("puts_off"));
        if (!hasFirstHook) Cycle.run(new Subject(context, victims[0], 0), Cycle.UNWATCHED);
        if (context.has("libraries")) Trap.loadSites(context);
        String[] codes = context.list("armings");
        Order next = new Order(codes[0], victims);
        for (int at = 0; at < codes.length; at++) {
            Order order = next;
            next = at + 1 < codes.length ? new Order(codes[at + 1], victims) : null;
            boolean isNextAlike = !(at == 0 && hasFirstHook) && order.differsOnlyInSiteFrom(next);
            Effect effect = arm(order, isNextAlike);
            for (int tried = 1; effect.provesNothing() && tried < TRIES; tried++) {
                new Event("trying-again").send();
                if (effect == Effect.NOT_REACHED) hookAsTheTraceDid(order.victim);
                effect = arm(order, isNextAlike);
            }
            if (next == null && aftercheck.isOwed()) aftercheck.run();
            new Event("survived").with("effect", effect).with("owes_check", aftercheck.isOwed()).send();
        }
    }

    /** Some paths are taken only just after a hook has been removed and collected, as an address is used again. */
    private void hookAsTheTraceDid(String victim) throws Throwable {
        Cycle.run(new Subject(context, victim, 0), Cycle.UNWATCHED);
        aftercheck.run();
    }

    private Effect arm(Order order, boolean isNextAlike) throws Throwable {
        Spot spot = order.spot;
        if (spot.isTraps && context.has("libraries")) Trap.findLibraries();
        if (order.rival.isEmpty()) {
            int gcTries = Bystanders.exist() ? TRIES_BESIDE_BYSTANDERS : 1;
            if (warmHook != null && WarmHook.serves(spot)) return warmHook.arm(order.victim, spot, gcTries, isNextAlike);
            return new Arming(new Subject(context, order.victim, 1), spot, gcTries).run(aftercheck);
        }
        String key = order.victim + " " + spot.step + " " + order.rival;
        if (!races.containsKey(key)) {
            Rival made = (Rival) Class.forName("arthook.rivals." + order.rival).getConstructor().newInstance();
            races.put(key, new Race(context, order.victim, spot.step, made));
        }
        return races.get(key).runAt(spot);
    }
}
