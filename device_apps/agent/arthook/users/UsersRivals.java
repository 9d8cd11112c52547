package arthook.users;

import arthook.Context;
import arthook.Fault;
import arthook.Heap;
import arthook.HookedVictim;
import arthook.Probe;
import arthook.Unsupported;
import arthook.engine.Rival;

/** The rivals of a user's code. We cannot call or change its hooks, so those that do so use a victim of ours. */
final class UsersRivals {
    private static final String UNHOOK = "unhook";
    private static final String VICTIM = "arthook.victims.RaceVictim";

    private final Context context;
    private final Races races;
    private HookedVictim victim;

    UsersRivals(Context context, Races races) {
        this.context = context;
        this.races = races;
    }

    static String exemption(String rival, Context context) {
        try {
            if (rival.equals(UNHOOK)) new UsersRivals(context, null).named(UNHOOK).act(0);
            return null;
        } catch (Unsupported cannot) {
            return "the unhook rival: the framework cannot remove a hook";
        } catch (Throwable thrown) {
            throw Fault.thrownBy("", thrown);
        }
    }

    Rival named(String name) throws Throwable {
        if (name.equals("race")) return actor -> races.runOther();
        if (name.equals("stack")) return suspending(1, actor -> Probe.watchedThread().getStackTrace());
        victim = new HookedVictim(context, VICTIM, 0);
        if (name.equals("hook-other")) return actor -> victim.install();
        victim.install();
        victim.call(1);
        if (name.equals("call") || name.equals("call-other")) return actor -> victim.call(11);
        if (name.equals(UNHOOK)) return actor -> victim.remove();
        if (!name.equals("suspend")) throw Fault.inconclusive("the agent has no rival " + name);
        return suspending(2, actor -> {
            if (actor == 0) victim.call(11);
            else Heap.suspendAll();
        });
    }

    void checkVictim() throws Throwable {
        if (victim != null) victim.call(7);
    }

    private static Rival suspending(int actors, Rival deed) {
        return new Rival() {
            @Override
            public void act(int actor) throws Throwable {
                deed.act(actor);
            }

            @Override
            public int actors() {
                return actors;
            }

            @Override
            public boolean needsSuspension() {
                return true;
            }
        };
    }
}
