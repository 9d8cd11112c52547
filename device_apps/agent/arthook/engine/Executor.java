package arthook.engine;

import arthook.Context;
import arthook.GeneratedCode;
import arthook.Heap;
import arthook.Scenario;
import arthook.Trap;
import arthook.Unsupported;

/** Carries out the host's orders, one after another. engine/protocol.py writes them. */
public final class Executor implements Scenario {
    /** It is made before the framework starts, so the threads that exist now are the runtime's. */
    public Executor() {
        try {
            Trap.load();
            HeldGc.startCollector();
        } catch (Unsupported missing) {
            // Whatever needs the library says so itself.
        }
    }

    @Override
    public void run(Context context) throws Throwable {
        Heap.makeRoom();
        GeneratedCode.start(context);
        String[] named = context.list("workloads");
        Workload[] workloads = new Workload[named.length];
        for (int at = 0; at < named.length; at++) {
            String[] classAndArgument = named[at].split(":", 2);
            workloads[at] = (Workload) Class.forName(classAndArgument[0])
                    .getConstructor(Context.class, String.class).newInstance(context, classAndArgument[1]);
        }
        Surveyor surveyor = null;
        Racer racer = null;
        for (String text : context.list("orders")) {
            String[] fields = text.split("/");
            if (fields[0].equals("survey")) {
                if (surveyor == null) {
                    surveyor = new Surveyor(context, workloads);
                    // Its buffers would else have ART start a GC of its own in the first round.
                    Heap.collectOutsideCalls();
                }
                surveyor.carryOut(new SurveyOrder(fields));
            } else {
                if (racer == null) racer = new Racer(context, workloads);
                racer.carryOut(new RaceOrder(fields, context.list("twins")));
            }
        }
        if (surveyor != null) surveyor.reportExemptions();
    }
}
