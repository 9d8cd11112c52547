package arthook;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** A freshly loaded victim with its hook. Every call through it is checked. */
public final class HookedVictim {
    private static final String[] ORDINALS = {"first", "second", "third"};
    /** For each hook, how often its callback ran before the original, and then how often after it. */
    private static final ThreadLocal<int[]> CALLBACKS_RUN = new ThreadLocal<int[]>() {
        @Override
        protected int[] initialValue() {
            return new int[2 * ORDINALS.length];
        }
    };
    private static final int BEFORE = 0;
    private static final int AFTER = 1;
    private static final Callback[] CALLBACKS = {new Counting(0), new Counting(1), new Counting(2)};

    /** The first hook's has sites of ours. */
    private static final class Counting implements Callback {
        private final int number;

        Counting(int number) {
            this.number = number;
        }

        @Override
        public void before(Object receiver, Object[] arguments) {
            if (number == 0) Probe.hit(Probe.BEFORE_CALLBACK);
            CALLBACKS_RUN.get()[2 * number + BEFORE]++;
        }

        @Override
        public Object after(Object result) {
            if (number == 0) Probe.hit(Probe.AFTER_CALLBACK);
            CALLBACKS_RUN.get()[2 * number + AFTER]++;
            return result;
        }
    }

    private final Context context;
    private final Ballast ballast;
    private final Victim victim;
    private final Member target;
    private final Object[] classHolder;
    private volatile Hook hook;

    /** With ballast for this many moves of the class under a mark-compact collector. */
    public HookedVictim(Context context, String victimClass, int ballastSlices) throws Exception {
        this.context = context;
        ballast = new Ballast(context.flag("ballast") ? ballastSlices : 0);
        victim = VictimLoader.load(context, victimClass);
        target = victim.target();
        classHolder = new Object[] {target.getDeclaringClass()};
    }

    public void install() throws Throwable {
        hook = context.hook(target, CALLBACKS[0]);
    }

    /** With 1 for the second hook's callback, or 2 for the third's. */
    public void installAnother(int number) throws Throwable {
        context.hook(target, CALLBACKS[number]);
    }

    public void remove() throws Throwable {
        hook.remove();
        hook = null;
    }

    /** Calls the victim. Its result must be right, and the hook must run if it is installed. */
    public long call(int x) throws Throwable {
        int[] ran = CALLBACKS_RUN.get();
        ran[BEFORE] = 0;
        ran[AFTER] = 0;
        long result = victim.call(x);
        if (hook != null && context.hooks() && (ran[BEFORE] == 0 || ran[AFTER] == 0)) {
            throw Fault.hookMissed("the callback did not run on call " + x + " of " + target);
        }
        if (hook == null && ran[BEFORE] + ran[AFTER] != 0) {
            throw Fault.wrongValue("the callback ran on " + target + " after its hook was removed");
        }
        return checked(x, result);
    }

    /** Calls the victim while its hooks may be changing, and says which ran. Each must run whole. */
    public int look(int x) throws Throwable {
        int[] ran = CALLBACKS_RUN.get();
        Arrays.fill(ran, 0);
        checked(x, victim.call(x));
        int seen = 0;
        for (int at = 0; at < ran.length; at += 2) {
            if (ran[at + BEFORE] != ran[at + AFTER] || ran[at + BEFORE] > 1) {
                throw Fault.wrongValue("in one call, a callback ran " + ran[at + BEFORE] + " times before the original and "
                        + ran[at + AFTER] + " times after it");
            }
            seen |= ran[at + BEFORE] << at / 2;
        }
        return 1 + seen;
    }

    /** What {@link #look} gave, in words. 0 is from a thread that made no call, and any other a refusal. */
    public static String spell(int sight) {
        if (sight < 1 || sight > 1 << ORDINALS.length) return sight == 0 ? "nothing amiss" : "refusal " + sight;
        String hooks = "";
        for (int at = 0; at < ORDINALS.length; at++) {
            if ((sight - 1 >> at & 1) != 0) hooks += (hooks.isEmpty() ? "the " : " and the ") + ORDINALS[at];
        }
        return hooks.isEmpty() ? "no hook" : hooks + " hook";
    }

    public boolean isSynchronized() {
        return Modifier.isSynchronized(target.getModifiers());
    }

    private long checked(int x, long result) {
        long expected = victim.expected(x);
        if (result != expected) {
            throw Fault.wrongValue(
                    "call " + x + " of " + target + " gave " + result + ", not " + expected);
        }
        context.progress();
        return result;
    }

    public Member target() {
        return target;
    }

    public Object[] classHolder() {
        return classHolder;
    }

    public int classAddress() {
        return Heap.addressOf(classHolder);
    }

    /** Makes the next GC move the class, whatever the collector. */
    public void dropBallast() {
        ballast.dropSlice();
    }

    public boolean hasBallast() {
        return !ballast.isEmpty();
    }
}
