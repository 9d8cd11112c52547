package arthook.engine;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** Lists the sites that these steps reach, in so many rounds of each workload. */
final class SurveyOrder {
    /** Which native sites are noted. Java's always are. */
    enum Natives { NONE, ALL, UNSEEN }

    final int id;
    final Set<String> steps;
    final Natives natives;
    final int rounds;

    SurveyOrder(String[] fields) {
        id = Integer.parseInt(fields[1]);
        steps = new LinkedHashSet<>(Arrays.asList(fields[2].split("\\+")));
        natives = Natives.valueOf(fields[3].toUpperCase(Locale.ROOT));
        rounds = Integer.parseInt(fields[4]);
    }
}
