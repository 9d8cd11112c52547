import android.os.Handler;
import android.os.HandlerThread;
import android.os.SystemClock;
import android.os.Trace;
import android.text.SpannableStringBuilder;
import android.text.TextUtils;
import android.util.ArrayMap;
import android.util.Base64;
import android.util.JsonReader;
import android.util.LruCache;
import android.util.Pair;
import android.util.SparseArray;
import java.io.StringReader;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Uses the plain parts of Android that libraries use, and prints NAME=VALUE for each. */
public class Ordinary {
    public static void main(String[] algorithms) throws Exception {
        Trace.beginSection("all");
        SparseArray<Pair<String, Integer>> sparse = new SparseArray<>();
        ArrayMap<String, Integer> map = new ArrayMap<>();
        LruCache<Integer, Integer> cache = new LruCache<>(2);
        for (int i = 0; i < 20; i++) {
            sparse.put(i * 100, Pair.create("n", i));
            map.put("key" + i, i);
            cache.put(i, i);
        }
        say("collections", Arrays.asList(sparse.get(1900).second, map.get("key7"), cache.snapshot()));
        say("text", TextUtils.join("+", TextUtils.split("a,b", ",")) + new SpannableStringBuilder("c").append("d"));
        try (JsonReader json = new JsonReader(new StringReader("[\"json\"]"))) {
            json.beginArray();
            say("json", json.nextString());
        }
        say("handled", isHandledLater());
        for (String algorithm : algorithms) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            digest.update(new byte[1000], 1, 999);
            MessageDigest copy = (MessageDigest) digest.clone();
            digest.digest();
            say(algorithm, Base64.encodeToString(copy.digest("abc".getBytes()), Base64.NO_WRAP));
        }
        say("random", !UUID.randomUUID().equals(UUID.randomUUID()));
        say("heap", Runtime.getRuntime().maxMemory() >> 20);
        say("library path", System.getProperty("java.library.path") + " " + System.getenv("LD_LIBRARY_PATH"));
        Trace.endSection();
    }

    private static boolean isHandledLater() throws InterruptedException {
        HandlerThread thread = new HandlerThread("handler");
        thread.start();
        CountDownLatch handled = new CountDownLatch(1);
        long start = SystemClock.uptimeMillis();
        new Handler(thread.getLooper()).postDelayed(handled::countDown, 30);
        return handled.await(20, TimeUnit.SECONDS) && SystemClock.uptimeMillis() - start >= 30 && thread.quit();
    }

    private static void say(String name, Object value) {
        System.out.println(name + "=" + value);
    }
}
