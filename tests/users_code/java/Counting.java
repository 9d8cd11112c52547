import static org.junit.Assert.assertEquals;

import arthook.Race;
import org.junit.Test;

/** A callback that counts, from two threads. */
public class Counting {
    private int count;

    static int racy(int x) { return x; }

    static int locked(int x) { return x; }

    @Test public void withNoLock() throws Exception {
        Hooking.hook(Counting.class, "racy", new Runnable() {
            @Override public void run() {
                count++; // the race
            }
        });
        Race.run(() -> racy(1), () -> racy(2));
        assertEquals(2, count);
    }

    @Test public void withALock() throws Exception {
        Hooking.hook(Counting.class, "locked", () -> {
            synchronized (this) { count++; }
        });
        Race.run(() -> locked(1), () -> locked(2));
        assertEquals(2, count);
    }
}
