package arthook.scenarios;

import arthook.Callback;
import arthook.Context;
import arthook.Fault;
import arthook.Hook;
import arthook.Scenario;
import arthook.Unsupported;
import arthook.Victim;
import java.util.concurrent.atomic.AtomicLong;

/** Installs and removes hooks under running callers. Each call must see the old behaviour or the new. */
public final class PatchRace implements Scenario {
    /** A method's first hook is the one that patches it, so there are many methods. */
    private static final int VICTIMS = 20;
    private static final int HOOKS_PER_VICTIM = 5;
    private static final int CALLERS = 2;
    /** More than can have been under way when the hook changed. */
    private static final int CALLS_TO_SETTLE = 10 * CALLERS;

    /** Changes both the argument and the result, so that half a hook shows. */
    private static final Callback SHIFTING = new Callback() {
        @Override
        public void before(Object receiver, Object[] arguments) {
            arguments[0] = (Integer) arguments[0] + 1;
        }

        @Override
        public Object after(Object result) {
            return ~(Integer) result;
        }
    };

    private final AtomicLong oldCalls = new AtomicLong();
    private final AtomicLong newCalls = new AtomicLong();
    private volatile Victim victim;

    @Override
    public void run(Context context) throws Throwable {
        String name = "arthook.victims.RaceVictim";
        victim = context.freshVictim(name);
        Thread[] callers = new Thread[CALLERS];
        for (int i = 0; i < CALLERS; i++) {
            callers[i] = new Thread(this::keepCalling, "arthook-caller-" + i);
            callers[i].start();
        }
        int hooks = 0;
        for (int i = 0; i < VICTIMS; i++) {
            victim = context.freshVictim(name);
            await(oldCalls, newCalls, Fault.wrongValue("a method that was never hooked runs a hook"));
            hooks += hookAndUnhook(context);
        }
        victim = null;
        for (Thread caller : callers) caller.join();
        context.evidence("hooks_installed", hooks);
        context.evidence("calls_unhooked", oldCalls.get());
        context.evidence("calls_hooked", newCalls.get());
    }

    private int hookAndUnhook(Context context) throws Throwable {
        for (int i = 0; i < HOOKS_PER_VICTIM; i++) {
            Hook hook = context.hook(victim.target(), SHIFTING);
            await(newCalls, oldCalls, Fault.hookMissed("running threads never saw the hook"));
            try {
                hook.remove();
            } catch (Unsupported staysHooked) {
                return 1;
            }
            await(oldCalls, newCalls, Fault.wrongValue("running threads still see a hook that was removed"));
            context.progress();
        }
        return HOOKS_PER_VICTIM;
    }

    private static void await(AtomicLong wanted, AtomicLong other, Fault otherwise) throws InterruptedException {
        long enough = wanted.get() + CALLS_TO_SETTLE;
        long tooMany = other.get() + CALLS_TO_SETTLE;
        while (wanted.get() < enough) {
            if (other.get() > tooMany) throw otherwise;
            Thread.sleep(0, 100_000);
        }
    }

    private void keepCalling() {
        try {
            Victim current;
            for (int x = 1; (current = victim) != null; x = x % 1_000_000 + 1) {
                long result = current.call(x);
                if (result == current.expected(x)) {
                    oldCalls.incrementAndGet();
                } else if (result == ~current.expected(x + 1)) {
                    newCalls.incrementAndGet();
                } else {
                    throw Fault.wrongValue("call " + x + " gave " + result + ", neither the old result nor the new");
                }
            }
        } catch (Throwable thrown) {
            Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
        }
    }
}
