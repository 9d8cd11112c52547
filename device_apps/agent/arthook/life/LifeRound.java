package arthook.life;

import arthook.Fault;
import arthook.GeneratedCode;
import arthook.Heap;
import arthook.HookedVictim;
import arthook.Probe;
import arthook.Unsupported;
import arthook.engine.Rival;
import arthook.engine.Round;
import arthook.engine.Task;
import java.util.Set;

/** One hook's life. Every call is checked, until a rival or a second hook leaves more than one right answer. */
final class LifeRound implements Round {
    /** Enough for a framework to change to a fast path. */
    private static final int CALLS_TO_WARM = 1000;
    private static final Step[] STEPS = Step.values();

    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    final HookLife life;
    final Thread paused = Thread.currentThread();
    HookedVictim hooked;
    /** Another method, which the rival hooks or calls. */
    HookedVictim neighbour;

    private final Set<String> watched;
    private boolean hasRival;
    private Planned planned;
    private int pausedSaw;
    private volatile int rivalSaw;
    private volatile boolean rivalRan;
    private volatile Throwable refusal;

    LifeRound(HookLife life, Set<String> watched) {
        this.life = life;
        this.watched = watched;
    }

    @Override
    public Rival rival(String name) throws Throwable {
        hasRival = true;
        return Rivals.named(name, this);
    }

    @Override
    public String run(Steps steps) throws Throwable {
        boolean keepsWarm = !hasRival && life.keepsWarm(watched);
        boolean isWarm = keepsWarm && life.warm != null;
        // Such a step is watched alone.
        String kind = !watched.isEmpty() && watched.iterator().next().startsWith(Step.COMPILED) ? Step.COMPILED : "";
        hooked = isWarm ? life.warm : kind.isEmpty() ? life.load(1) : compiled();
        if (hooked == null) return "";
        GeneratedCode.forgetMethods();
        GeneratedCode.addMethod(hooked.target());
        for (Step step : STEPS) {
            String label = kind.concat(step.label);
            boolean isWatched = watched.contains(label);
            if (!isWatched && (isWarm || step == Step.UNHOOKED_CALL)) continue;
            if (step == Step.SECOND_INSTALL && !(isWatched && life.allowsSecondHook())) continue;
            for (int x = 0; step == Step.WARM_CALL && isWatched && !isWarm && x < CALLS_TO_WARM; x++) hooked.call(x);
            Probe.forgetWatched();
            if (!isWatched) {
                take(step, false);
            } else if (!steps.take(label, () -> take(step, hasRival))) {
                return null;
            }
            if (rivalRan || step == Step.SECOND_INSTALL) return sights();
            if (refusal != null) throw refusal;
            if (keepsWarm && isWatched) {
                life.warm = hooked;
                break;
            }
        }
        // Their number varies, so that something which is done at every nth call comes to each step in time.
        for (int left = life.random.nextInt(2); left >= 0; left--) hooked.call(1004);
        collect();
        return "";
    }

    @Override
    public void checkFromAnotherThread() throws Throwable {
        hooked.look(7);
    }

    @Override
    public Throwable refusal() {
        return refusal;
    }

    @Override
    public void dropBallast() {
        hooked.dropBallast();
    }

    @Override
    public Object[] classHolder() {
        return hooked.classHolder();
    }

    void noteRival(int saw) {
        rivalSaw = saw;
        rivalRan = true;
    }

    /** For a change that a framework may refuse, as it may a second hook. */
    int attempt(Task change) throws Throwable {
        try {
            change.run();
            return 0;
        } catch (Exception refused) {
            refusal = refused;
            return refused.getClass().getName().hashCode();
        }
    }

    private HookedVictim compiled() throws Exception {
        try {
            return life.cannotCompile == null ? CompiledVictim.load(life.context) : null;
        } catch (Unsupported cannot) {
            life.cannotCompile = cannot.getMessage();
            return null;
        }
    }

    private void take(Step step, boolean isRaced) throws Throwable {
        if (step == Step.SECOND_INSTALL) {
            pausedSaw = attempt(() -> hooked.installAnother(1));
        } else if (step.changesHooks()) {
            Task change = step == Step.INSTALL ? hooked::install : this::remove;
            if (isRaced) pausedSaw = attempt(change);
            else change.run();
        } else if (step == Step.THROW) {
            callThrowingOriginal();
        } else if (isRaced) {
            pausedSaw = hooked.look(1000 + step.ordinal());
        } else {
            // Not 0, whose right result is also what a broken call tends to give.
            hooked.call(1000 + step.ordinal());
        }
    }

    private void callThrowingOriginal() throws Throwable {
        Probe.runInsideOriginal(() -> {
            if (Thread.currentThread().getName().equals("arthook-rival")) return;
            planned = new Planned();
            throw planned;
        });
        try {
            if (hasRival) hooked.look(1003);
            else hooked.call(1003);
            if (planned != null) throw Fault.wrongValue("the original's exception was swallowed");
        } catch (Planned arrived) {
            // As it should.
        } finally {
            Probe.runInsideOriginal(null);
        }
    }

    private void remove() throws Throwable {
        try {
            hooked.remove();
        } catch (Unsupported cannot) {
            life.cannotRemove = true;
        }
    }

    /** It finds a leaked guard or a stale root. */
    private void collect() {
        hooked.dropBallast();
        Heap.collectOutsideCalls();
    }

    private String sights() throws Throwable {
        // Before a second GC, which could put the class back.
        if (!hasRival) hooked.look(5);
        collect();
        if (neighbour != null) neighbour.call(3);
        return "the paused thread saw " + HookedVictim.spell(pausedSaw) + ", the rival " + HookedVictim.spell(rivalSaw)
                + ", and a later call " + HookedVictim.spell(hooked.look(5));
    }
}
