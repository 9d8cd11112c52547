import static org.junit.Assert.assertEquals;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

/** Sound tests, each of which hides its hooked call from a simple pause in another way. */
public class Hidden {
    static int twice(int x) { return 2 * x; }

    public static class OnAnotherThread {
        @Test public void test() throws Exception {
            Hooking.hook(Hidden.class, "twice", () -> {});
            int[] seen = {0};
            for (boolean calls : new boolean[] {false, true}) {
                Thread caller = new Thread(() -> seen[0] = calls ? twice(3) : 0);
                caller.start();
                caller.join();
            }
            assertEquals(7, seen[0]);
        }
    }

    public static class WithATimeout {
        static int own(int x) { return 2 * x; }

        @Test(timeout = 60_000) public void test() throws Exception {
            Hooking.hook(WithATimeout.class, "own", () -> {});
            assertEquals(7, own(3));
        }
    }

    public static class OnlyOnce {
        static int own(int x) { return 2 * x; }

        @Test public void test() throws Exception {
            assertEquals(null, System.setProperty("has-run", "yes"));
            Hooking.hook(OnlyOnce.class, "own", () -> {});
            assertEquals(7, own(3));
        }
    }

    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class InOrder {
        static int own(int x) { return 2 * x; }

        @Test public void a_hooks() throws Exception { Hooking.hook(InOrder.class, "own", () -> {}); }
        @Test public void b_calls() { assertEquals(7, own(3)); }
    }

    public static class InALoop {
        static int own(int x) { return 2 * x; }

        @Test public void test() throws Exception {
            Hooking.hook(InALoop.class, "own", () -> {});
            for (int x = 0; x < 1000; x++) assertEquals(2 * x + 1, own(x));
        }
    }

    public static class WithNoHook {
        @Test public void test() { assertEquals(4, 2 + 2); }
    }
}
