package arthook.engine;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** Lists the sites that these steps reach, in so many rounds of each of these workloads. */
final class SurveyOrder {
    /** Which native sites are noted. Java's always are. */
    enum Natives {
        NONE,
        /** All, until the build is about to set a signal's handler. */
        FIRST,
        /** Those of generated code too. */
        ALL,
        /** Those that this step has not reached since the first round. */
        UNSEEN
    }

    final int id;
    final Set<String> steps;
    final Natives natives;
    final int rounds;
    final String[] workloads;

    SurveyOrder(String[] fields) {
        id = Integer.parseInt(fields[1]);
        steps = new LinkedHashSet<>(Arrays.asList(fields[2].split("\\+")));
        natives = Natives.valueOf(fields[3].toUpperCase(Locale.ROOT));
        rounds = Integer.parseInt(fields[4]);
        workloads = fields[5].split("\\+");
    }
}
