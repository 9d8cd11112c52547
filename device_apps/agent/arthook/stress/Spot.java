package arthook.stress;

import arthook.Probe;
import arthook.Trap;

/** Where a thread is to be paused: the host writes it as {@code step.site.hit.onward.isTraps}. */
final class Spot implements Probe.Listener {
    final Cycle.Step step;
    /** It is in native code or at a field, where the trap library does the pausing. */
    final boolean isTraps;

    private final int site;
    private final int hit;
    /** So many sites further on, for code that a framework makes anew for each hook. */
    private final int onward;
    private Runnable action;
    private int hitsLeft;
    private int onwardLeft;

    Spot(String code) {
        String[] fields = code.split("\\.");
        step = Cycle.Step.values()[Integer.parseInt(fields[0])];
        site = Integer.parseInt(fields[1]);
        hit = Integer.parseInt(fields[2]);
        onward = Integer.parseInt(fields[3]);
        isTraps = fields[4].equals("1");
    }

    boolean isInCallbackOrOriginal() {
        return site < 0 && hit > 0 && onward == 0;
    }

    /** Has this thread run {@code action} there. The trap library's sites call {@link Trap#pause}. */
    void arm(Runnable action) {
        this.action = action;
        hitsLeft = hit;
        onwardLeft = onward;
        Probe.listen(this);
        if (isTraps) Trap.arm(site, hit);
    }

    void disarm() {
        if (isTraps) Trap.disarm();
        Probe.listen(null);
    }

    @Override
    public void reached(int current) {
        if (isTraps) return;
        if (hitsLeft > 0) {
            if (current == site && --hitsLeft == 0 && onward == 0) action.run();
        } else if (--onwardLeft == 0) {
            action.run();
        }
    }
}
