import arthook.Context;
import arthook.Scenario;
import arthook.HookedVictim;
import arthook.stress.Callers;

/** The usual recipe: a gc() loop on one thread, and 200,000 backup calls on another. */
public final class Baseline implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        HookedVictim hooked = new HookedVictim(context, context.list("victims")[0], 0);
        hooked.install();
        Thread collector = new Thread(() -> {
            while (true) Runtime.getRuntime().gc();
        });
        collector.setDaemon(true);
        collector.start();
        context.evidence("checksum", new Callers(hooked, 200_000, 1).run(() -> {}));
    }
}
