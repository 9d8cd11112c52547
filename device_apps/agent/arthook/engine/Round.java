package arthook.engine;

import arthook.Heap;
import arthook.Probe;

/** One run of a workload. */
public interface Round {
    /** The engine's side of a round. */
    interface Steps {
        /** Runs the body of a watched step. False if the rest of the round could show nothing. */
        boolean take(String step, Task body) throws Throwable;
    }

    /** Any rival but the GCs, which the engine has. It is asked for before {@link #run}. */
    Rival rival(String name) throws Throwable;

    /** Takes the steps, checks the heap with a GC, and says what the threads saw. */
    String run(Steps steps) throws Throwable;

    /** Called on the rivals' threads after {@link #run}, where a lock that has been kept would stop it. */
    void checkFromAnotherThread() throws Throwable;

    /** The exception that explains a result which no order of the threads gives, or null. */
    Throwable refusal();

    /** Makes the next GC move what {@link #address} watches, whatever the collector. */
    void dropBallast();

    default int address() {
        return Heap.addressOf(classHolder());
    }

    /** Its one element is the class that a GC must move. */
    Object[] classHolder();

    /** Loads a reference to each, if there are others than that one. */
    default void loadHookedClasses() {}

    /** False if other threads in this step may be the user's, and cannot be told from the framework's. */
    default boolean watchesBystanders() {
        return true;
    }

    /** Of whatever else a GC must move to count. */
    default void noteAddresses() {
        Probe.noteAddresses();
    }

    default boolean haveAllMoved() {
        return Probe.haveAllMoved();
    }
}
