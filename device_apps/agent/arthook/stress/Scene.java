package arthook.stress;

import arthook.Context;
import arthook.Fault;
import arthook.Heap;
import arthook.Promise;
import arthook.Subject;

/** A fresh victim, brought to the step in which it is raced, and what each thread saw of it. */
public final class Scene {
    public interface Change {
        void make() throws Throwable;
    }

    public final Subject subject;
    public final Thread paused = Thread.currentThread();

    private final Context context;
    private final String victim;
    private final Cycle.Step step;
    private Subject neighbour;
    private volatile Throwable refusal;
    private int pausedSaw;
    private volatile int rivalSaw;
    volatile boolean rivalRan;

    Scene(Context context, String victim, Cycle.Step step) throws Throwable {
        this.context = context;
        this.victim = victim;
        this.step = step;
        subject = new Subject(context, victim, 1);
        Cycle.runUpTo(subject, step);
    }

    /** Another method, of another class. */
    public void loadNeighbour() throws Exception {
        neighbour = new Subject(context, victim, 0);
    }

    public Subject neighbour() {
        return neighbour;
    }

    /** Whether a rival may hook the method while the paused thread takes its step. */
    public boolean allowsASecondHook() {
        return step != Cycle.Step.INSTALL && step != Cycle.Step.REMOVE || !context.disclaims(Promise.HOOKS_ATOMICALLY);
    }

    /** For a change that a framework may refuse, as it may a second hook. */
    public int attempt(Change change) throws Throwable {
        try {
            change.make();
            return 0;
        } catch (Exception refused) {
            refusal = refused;
            return refused.getClass().getName().hashCode();
        }
    }

    void noteRival(int saw) {
        rivalSaw = saw;
        rivalRan = true;
    }

    void takeStep() throws Throwable {
        if (step == Cycle.Step.INSTALL || step == Cycle.Step.REMOVE) {
            pausedSaw = attempt(step == Cycle.Step.INSTALL ? subject::install : subject::remove);
        } else {
            pausedSaw = subject.look(1000 + step.ordinal());
        }
    }

    /** Once all threads are done: a GC must find a sound heap and no guard, and a call the hooks. */
    String settle() throws Throwable {
        subject.dropBallast();
        Heap.collectOutsideCalls();
        if (neighbour != null) neighbour.call(3);
        return "the paused thread saw " + Subject.spell(pausedSaw) + ", the rival " + Subject.spell(rivalSaw)
                + ", and a later call " + Subject.spell(subject.look(5));
    }

    /** With no rival in the race, nothing may have been refused. */
    void requireNoRefusal() throws Throwable {
        if (refusal != null) throw refusal;
    }

    Throwable faultFor(String seen, Object allowed) {
        return refusal != null ? refusal : Fault.wrongValue(seen + ". One after the other, they give: " + allowed);
    }
}
