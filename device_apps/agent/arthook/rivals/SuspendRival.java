package arthook.rivals;

import arthook.Heap;
import arthook.stress.Scene;

/** Starts a caller, then suspends all threads. A caller that spins where ART cannot stop it deadlocks. */
public final class SuspendRival implements Rival {
    @Override
    public int actors() {
        return 2;
    }

    @Override
    public int act(Scene scene, int actor) throws Throwable {
        if (actor == 0) return scene.subject.look(11);
        try {
            // It suspends all at once, where a GC first waits for each thread and holds none.
            Class.forName("dalvik.system.VMDebug").getMethod("countInstancesOfClass", Class.class, boolean.class)
                    .invoke(null, Scene.class, false);
        } catch (NoSuchMethodException hiddenFromApps) {
            Heap.collect();
        }
        return 0;
    }

    @Override
    public boolean needsSuspension() {
        return true;
    }
}
