import arthook.Context;
import arthook.Heap;
import arthook.Scenario;

/** Only collects, in a VM like that of a sweep. */
public final class BareGc implements Scenario {
    private static final int GCS = 1000;

    @Override
    public void run(Context context) throws Throwable {
        Heap.makeRoom();
        long start = System.nanoTime();
        for (int i = 0; i < GCS; i++) {
            Heap.collectOutsideCalls();
            context.progress();
        }
        context.evidence("ns_per_gc", (System.nanoTime() - start) / GCS);
    }
}
