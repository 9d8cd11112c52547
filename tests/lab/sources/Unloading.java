import dalvik.system.PathClassLoader;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** usage: Unloading ROUNDS. Loads a class, heats it and drops it; prints how often it was unloaded. */
public class Unloading {
    public static class Square implements IntUnaryOperator {
        @Override
        public int applyAsInt(int x) {
            return x * x;
        }
    }

    public static void main(String[] words) throws Exception {
        int unloaded = 0;
        for (int round = 0; round < Integer.parseInt(words[0]); round++) {
            // Now and then long enough for the JIT, whose code then goes with the class.
            WeakReference<?> loader = use(round % 20 == 0 ? 30_000 : 3);
            for (int tries = 0; tries < 3 && !isCollected(loader); tries++) Thread.sleep(10);
            if (loader.get() == null) unloaded++;
        }
        System.out.println(unloaded);
    }

    private static boolean isCollected(WeakReference<?> reference) {
        Runtime.getRuntime().gc();
        return reference.get() == null;
    }

    private static WeakReference<?> use(int calls) throws Exception {
        ClassLoader loader = new PathClassLoader(System.getProperty("java.class.path"), null);
        IntUnaryOperator square = (IntUnaryOperator) loader.loadClass("Unloading$Square").getConstructor().newInstance();
        for (int x = 0; x < calls; x++) {
            if (square.applyAsInt(x) != x * x) throw new AssertionError("call " + x);
        }
        return new WeakReference<>(loader);
    }
}
