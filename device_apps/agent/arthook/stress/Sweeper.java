package arthook.stress;

import arthook.Bystanders;
import arthook.Context;
import arthook.Event;
import arthook.Heap;
import arthook.Scenario;
import arthook.Subject;

/** Runs the host's armings, each {@code victim.step.site.hit}, on a fresh victim and hook. */
public final class Sweeper implements Scenario {
    /** A background GC just before ours can put the class back where it was. */
    private static final int TRIES_TO_MOVE = 3;
    /** Before a refusal is put down to the paused thread's guard, and not to a bystander's. */
    private static final int TRIES_BESIDE_BYSTANDERS = 8;

    @Override
    public void run(Context context) throws Throwable {
        Heap.makeRoom();
        String[] victims = context.list("victims");
        if (!context.flag("first_hook")) {
            Cycle.run(new Subject(context, victims[0], 0), Cycle.UNOBSERVED);
        }
        for (String arming : context.list("armings")) {
            String[] fields = arming.split("[.]");
            String victim = victims[Integer.parseInt(fields[0])];
            Cycle.Step step = Cycle.Step.values()[Integer.parseInt(fields[1])];
            int site = Integer.parseInt(fields[2]);
            int hit = Integer.parseInt(fields[3]);
            String effect;
            int tries = 0;
            do {
                int gcTries = Bystanders.exist() ? TRIES_BESIDE_BYSTANDERS : 1;
                new Event("arming").with("arming", arming).send();
                effect = new Arming(new Subject(context, victim, 1), step, site, hit, gcTries).run();
            } while (effect.equals("unmoved") && ++tries < TRIES_TO_MOVE);
            new Event("survived").with("effect", effect).send();
        }
    }
}
