package arthook.engine;

import java.util.ArrayList;
import java.util.List;

/** Pauses one step of a workload at each of these spots, a round for each, against one rival. */
final class RaceOrder {
    final int id;
    final int workload;
    final String step;
    final String rival;
    /** Rounds that run first, with nothing watched. */
    final int plainRounds;
    /** It gives up after so many rounds in a row with no pause. */
    final int patience;
    /** All the spots are armed, and it pauses at whichever comes. Otherwise they take turns. */
    final boolean armsAll;
    /** Nothing else may run before the first pause, which belongs in a young process. */
    final boolean isEarly;
    final List<Spot> spots = new ArrayList<>();

    RaceOrder(String[] fields, String[] twins) {
        id = Integer.parseInt(fields[1]);
        workload = Integer.parseInt(fields[2]);
        step = fields[3];
        rival = fields[4];
        plainRounds = Integer.parseInt(fields[5]);
        patience = Integer.parseInt(fields[6]);
        armsAll = fields[7].equals("1");
        isEarly = fields[8].equals("1");
        for (String spot : fields[9].split("\\+")) spots.add(new Spot(spots.size(), spot, twins));
    }
}
