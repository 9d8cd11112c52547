package arthook.users;

import arthook.RaceConductor;
import arthook.engine.Round;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes a step of one lambda of one {@code Race.run}, and a rival of the other. */
final class Races extends RaceConductor {
    /** As with a site in a loop, the later runs of one call are taken to be like these. */
    private static final int MAX_RUNS_OF_A_CALL = 3;

    private final String step;
    private final List<Class<?>> counted = new ArrayList<>();
    private Round.Steps steps;
    private volatile boolean hasBegun;
    private volatile Runnable other;
    private volatile boolean hasOverlapped;
    private volatile Throwable thrown;

    Races(String step) {
        this.step = step;
    }

    Races takenBy(Round.Steps engine) {
        steps = engine;
        return this;
    }

    void begin() {
        hasBegun = true;
    }

    synchronized int count() {
        return counted.size();
    }

    /** The second ran before the first with no pause. A pause at its last site tries that too, and has a place. */
    boolean wasOnlySwapped() {
        return other != null && step.startsWith("second-") && !hasOverlapped;
    }

    void runOther() {
        hasOverlapped = true;
        keepingWhatItThrows(other);
    }

    @Override
    public void run(Runnable first, Runnable second) {
        int number = numberOf(first);
        if (step.equals("first-" + number)) {
            race(first, second);
        } else if (step.equals("second-" + number)) {
            race(second, first);
        } else {
            super.run(first, second);
        }
    }

    /** From 1, or 0 if it is not to be raced. */
    private synchronized int numberOf(Runnable first) {
        if (!hasBegun || Collections.frequency(counted, first.getClass()) == MAX_RUNS_OF_A_CALL) return 0;
        counted.add(first.getClass());
        return counted.size();
    }

    private void race(Runnable paused, Runnable rival) {
        other = rival;
        keepingWhatItThrows(() -> {
            try {
                steps.take(step, () -> keepingWhatItThrows(paused));
            } catch (Throwable ofTheEngine) {
                RaceConductor.<Error>rethrow(ofTheEngine);
            }
        });
        if (!hasOverlapped && thrown == null) other.run();
        if (thrown != null) RaceConductor.<Error>rethrow(thrown);
    }

    private void keepingWhatItThrows(Runnable body) {
        try {
            body.run();
        } catch (Throwable caught) {
            if (thrown == null) thrown = caught;
        }
    }
}
