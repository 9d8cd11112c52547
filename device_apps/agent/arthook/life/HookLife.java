package arthook.life;

import arthook.Context;
import arthook.Heap;
import arthook.HookedVictim;
import arthook.Promise;
import arthook.engine.Round;
import arthook.engine.Workload;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/** The built-in workload: hooks a fresh victim, calls it in several ways, and removes the hook. */
public final class HookLife implements Workload {
    /** Enough to make a young table grow, even one that is cut into sixteen parts. */
    private static final int CROWD = 200;

    final Context context;
    final Random random = new Random(0);
    boolean cannotRemove;
    /** Why no victim can be compiled, or null. */
    String cannotCompile;
    /** Warming a hook for each GC in a warm call would cost the square of the sites. */
    HookedVictim warm;

    private final String victim;
    private Queue<HookedVictim> crowd;

    public HookLife(Context context, String victim) {
        this.context = context;
        this.victim = victim;
    }

    @Override
    public Round newRound(Set<String> watched) throws Exception {
        return new LifeRound(this, watched);
    }

    @Override
    public String exemption(String step, String rival) {
        if (step.startsWith(Step.COMPILED)) {
            return cannotCompile != null ? "pausing a compiled method: " + cannotCompile : exemption(step.substring(Step.COMPILED.length()), rival);
        }
        if (step.equals(Step.SECOND_INSTALL.label) && !allowsSecondHook()) {
            return "pausing a second hook: the adapter makes no SECOND_HOOK promise";
        }
        if (cannotRemove && step.equals(Step.REMOVE.label)) return "the removal: the framework cannot remove a hook";
        if (rival.equals(Rivals.UNHOOK)) {
            if (cannotRemove) return "the unhook rival: the framework cannot remove a hook";
            if (context.disclaims(Promise.UNHOOKS_DURING_A_CALL)) return "the unhook rival: the adapter does not promise UNHOOKS_DURING_A_CALL";
        }
        for (Step each : Step.values()) {
            if (each.label.equals(step) && each.changesHooks() && rival.equals(Rivals.HOOK_SAME) && context.disclaims(Promise.HOOKS_ATOMICALLY)) {
                return "two changes to one method at once: the adapter does not promise HOOKS_ATOMICALLY";
            }
        }
        return null;
    }

    boolean allowsSecondHook() {
        return !context.disclaims(Promise.SECOND_HOOK_STACKS) || context.promises(Promise.SECOND_HOOK_REPLACES)
                || context.promises(Promise.SECOND_HOOK_IS_REFUSED);
    }

    /** Mark-compact moves a class only over ballast, which a fresh victim has for one move. */
    boolean keepsWarm(Set<String> watched) {
        return watched.equals(Collections.singleton(Step.WARM_CALL.label)) && Heap.alwaysMoves();
    }

    HookedVictim load(int ballastSlices) throws Exception {
        return new HookedVictim(context, victim, ballastSlices);
    }

    /** Victims that wait for a hook. There is one crowd, as tables are young only once. */
    Queue<HookedVictim> crowd() throws Exception {
        if (crowd == null) {
            crowd = new ArrayDeque<>();
            while (crowd.size() < CROWD) crowd.add(load(0));
        }
        return crowd;
    }
}
