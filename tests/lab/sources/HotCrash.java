import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** usage: HotCrash MILLISECONDS. Heats a method that a core library class calls, then crashes in it. */
public class HotCrash {
    private static Method peek;

    static void hot(Boolean crash) {
        // The compiler inlines no method that catches.
        try {
            if (crash) peek.invoke(null, 16L);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    public static void main(String[] words) throws Exception {
        peek = Class.forName("libcore.io.Memory").getMethod("peekByte", long.class);
        List<Boolean> crashes = new ArrayList<>(Collections.nCopies(1000, false));
        for (long end = System.currentTimeMillis() + Long.parseLong(words[0]); System.currentTimeMillis() < end; ) {
            crashes.forEach(HotCrash::hot);
        }
        crashes.add(true);
        crashes.forEach(HotCrash::hot);
    }
}
