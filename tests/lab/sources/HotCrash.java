import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** usage: HotCrash MILLISECONDS [LOG]. Heats a method that a core library class calls, then crashes in it. */
public class HotCrash {
    private static Method peek;

    /** Too long to be inlined, so it has a frame of its own. */
    static void hot(Boolean crash) {
        try {
            if (crash) peek.invoke(null, 16L);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Another thread waits for a file to grow, as the log does at a crash, and ends the process. */
    private static void haltOnceLogged(String path) {
        File log = new File(path);
        long before = log.length();
        new Thread(() -> {
            try {
                while (log.length() == before) Thread.sleep(1);
                Thread.sleep(200);
            } catch (InterruptedException error) {
                return;
            }
            Runtime.getRuntime().halt(3);
        }).start();
    }

    public static void main(String[] words) throws Exception {
        peek = Class.forName("libcore.io.Memory").getMethod("peekByte", long.class);
        List<Boolean> crashes = new ArrayList<>(Collections.nCopies(1000, false));
        for (long end = System.currentTimeMillis() + Long.parseLong(words[0]); System.currentTimeMillis() < end; ) {
            crashes.forEach(HotCrash::hot);
        }
        crashes.add(true);
        if (words.length > 1) haltOnceLogged(words[1]);
        crashes.forEach(HotCrash::hot);
    }
}
