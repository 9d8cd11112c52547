package org.example;

import static org.junit.Assert.assertEquals;

import arthook.sample.Hooks;
import arthook.sample.Listener;
import org.junit.BeforeClass;
import org.junit.Test;

/** A plain JUnit test of the sample framework. It knows nothing of arthook. */
public class HookTest {
    static int twice(int x) {
        return 2 * x;
    }

    @BeforeClass
    public static void startTheFramework() {
        Hooks.start();
    }

    @Test
    public void theHookAddsOne() throws Exception {
        Hooks.hook(HookTest.class.getDeclaredMethod("twice", int.class), new Listener() {
            @Override
            public void before(Object receiver, Object[] arguments) {}

            @Override
            public Object after(Object result) {
                return (Integer) result + 1;
            }
        });
        assertEquals(7, twice(3));
    }
}
