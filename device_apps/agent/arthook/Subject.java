package arthook;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** A freshly loaded victim with its hook. Every call through it is checked. */
public final class Subject {
    private static final ThreadLocal<int[]> CALLBACKS_RUN = new ThreadLocal<int[]>() {
        @Override
        protected int[] initialValue() {
            return new int[4];
        }
    };
    private static final int BEFORE = 0;
    private static final int AFTER = 1;
    /** Added to those for the second hook. */
    private static final int SECOND = 2;
    private static final String[] SIGHTS = {"no hook", "the first hook", "the second hook", "both hooks"};

    private static final Callback COUNTING = new Callback() {
        @Override
        public void before(Object receiver, Object[] arguments) {
            Probe.hit(Probe.BEFORE_CALLBACK);
            CALLBACKS_RUN.get()[BEFORE]++;
        }

        @Override
        public Object after(Object result) {
            Probe.hit(Probe.AFTER_CALLBACK);
            CALLBACKS_RUN.get()[AFTER]++;
            return result;
        }
    };

    private static final Callback COUNTING_TOO = new Callback() {
        @Override
        public void before(Object receiver, Object[] arguments) {
            CALLBACKS_RUN.get()[SECOND + BEFORE]++;
        }

        @Override
        public Object after(Object result) {
            CALLBACKS_RUN.get()[SECOND + AFTER]++;
            return result;
        }
    };

    private final Context context;
    private final Ballast ballast;
    private final Victim victim;
    private final Member target;
    private final Object[] classHolder;
    private volatile Hook hook;

    /** With ballast for this many moves of the class under a mark-compact collector. */
    public Subject(Context context, String victimClass, int ballastSlices) throws Exception {
        this.context = context;
        ballast = new Ballast(context.flag("ballast") ? ballastSlices : 0);
        victim = VictimLoader.load(context, victimClass);
        target = victim.target();
        classHolder = new Object[] {target.getDeclaringClass()};
    }

    public void install() throws Throwable {
        hook = context.hook(target, COUNTING);
    }

    public void installSecond() throws Throwable {
        context.hook(target, COUNTING_TOO);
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
        for (int at = 0; at <= SECOND; at += SECOND) {
            if (ran[at + BEFORE] != ran[at + AFTER] || ran[at + BEFORE] > 1) {
                throw Fault.wrongValue("in one call, a callback ran " + ran[at + BEFORE] + " times before the original and "
                        + ran[at + AFTER] + " times after it");
            }
        }
        return 1 + ran[BEFORE] + 2 * ran[SECOND + BEFORE];
    }

    /** What {@link #look} gave, in words. 0 is from a thread that made no call, and any other a refusal. */
    public static String spell(int sight) {
        return sight == 0 ? "nothing amiss" : sight > 0 && sight <= SIGHTS.length ? SIGHTS[sight - 1] : "refusal " + sight;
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
