package arthook.engine;

import java.util.Set;

/** What the paused thread does, in named steps. Needs a public constructor that takes a Context and a String. */
public interface Workload {
    /** Fresh state for one run, in which these steps will be watched. */
    Round newRound(Set<String> watched) throws Throwable;

    /** Why this step is not to meet this rival, or null. It is asked after some rounds have run. */
    String exemption(String step, String rival);

    /** False if a process can run only one round of it. */
    default boolean repeats() {
        return true;
    }

    /** Its round throws if the result is wrong, so there is nothing to compare. */
    default boolean judgesItself() {
        return false;
    }
}
