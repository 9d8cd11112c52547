import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import androidx.test.ext.junit.runners.AndroidJUnit4;
import androidx.test.filters.SdkSuppress;
import arthook.Heap;
import java.util.Arrays;
import org.junit.*;
import org.junit.rules.TestName;
import org.junit.runner.RunWith;
import org.junit.runners.MethodSorters;
import org.junit.runners.Parameterized;

/** What JUnit has, and ways to die. The tests' names say how each must end. */
public class Features {
    static void crash() {
        Heap.UNSAFE.getInt(null, 0x10);
    }

    @RunWith(AndroidJUnit4.class)
    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class Usual {
        static int classes, runs;
        @Rule public TestName name = new TestName();
        boolean isSetUp;

        @BeforeClass public static void once() { classes++; }
        @Before public void each() { isSetUp = true; }

        @Test public void a_passed() { assertTrue(isSetUp && classes == 1 && runs++ == 0); }
        @Test public void b_passed() { assertEquals("b_passed 1", name.getMethodName() + " " + runs); }
        @Test public void c_threw() { assertEquals(1, 2); }
        @Test(expected = IllegalStateException.class) public void d_passed() { throw new IllegalStateException(); }
        @Test(expected = IllegalStateException.class) public void e_threw() {}
        @Ignore("not yet") @Test public void f_skipped() { crash(); }
        @Test public void g_skipped() { Assume.assumeTrue("no phone", false); }
        @SdkSuppress(minSdkVersion = 99) @Test public void h_skipped() { crash(); }
        @Test public void i_crashed() { crash(); }
        @Test public void j_inconclusive() { System.exit(0); }
        @Test(timeout = 50) public void k_threw() throws Exception { Thread.sleep(60_000); }
        @Test public void l_passed() {}
    }

    @RunWith(Parameterized.class)
    public static class Numbers {
        @Parameterized.Parameter public int number;

        @Parameterized.Parameters(name = "{0}, <&>")
        public static Iterable<Integer> numbers() { return Arrays.asList(1, 2); }

        @Test public void isOne() { assertEquals(1, number); }
    }

    public static class BadStart {
        @BeforeClass public static void once() { throw new IllegalStateException("no start"); }
        @Test public void one_threw() {}
        @Test public void two_threw() {}
    }

    public static class DyingStart {
        @BeforeClass public static void once() { crash(); }
        @Test public void one_crashed() {}
        @Test public void two_crashed() {}
    }

    public static class BadEnd {
        @AfterClass public static void once() { throw new IllegalStateException("no end"); }
        @Test public void last_threw() {}
    }

    @RunWith(Parameterized.class)
    public static class DyingList {
        @Parameterized.Parameters
        public static Iterable<Integer> numbers() { crash(); return null; }

        @Test public void never() {}
    }

    @RunWith(org.junit.experimental.runners.Enclosed.class)
    public static class Outer {
        static boolean isReady;

        @BeforeClass public static void once() { isReady = true; }

        public static class First { @Test public void inner_passed() { assertTrue(isReady); } }

        public static class Second {
            @BeforeClass public static void once() { crash(); }
            @Test public void inner_crashed() {}
        }

        public static class Third { @Test public void later_passed() { assertTrue(isReady); } }
    }

    public abstract static class Base {
        @Test public void inherited_passed() {}
    }

    public static class Heir extends Base {}
}
