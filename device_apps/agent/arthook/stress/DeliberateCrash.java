package arthook.stress;

import arthook.Context;
import arthook.Heap;
import arthook.Scenario;

/** Dies of a SIGSEGV inside libart, with no native code of our own. */
public final class DeliberateCrash implements Scenario {
    private static final long FIELD_OF_NULL = 0x10;

    @Override
    public void run(Context context) {
        context.evidence("read", Heap.UNSAFE.getInt(null, FIELD_OF_NULL));
    }
}
