import android.os.Build;
import android.os.StatFs;
import java.security.MessageDigest;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;

/** Fails in several ways, and prints each failure after a line "== NAME". */
public class Lacking {
    static native void unregistered();

    public static void main(String[] words) {
        fail("linked class", () -> new StatFs("/"));
        fail("named class", () -> Class.forName("android.app.ActivityThread"));
        fail("linked field", () -> Build.BOOTLOADER);
        fail("linked method", () -> android.os.Process.getElapsedCpuTime());
        fail("named method", () -> android.os.Process.class.getDeclaredMethod("setArgV0", String.class));
        fail("provider", () -> Cipher.getInstance("AES/CBC/PKCS5Padding"));
        fail("library", () -> load("jnigraphics"));

        fail("own class", () -> Class.forName("org.example.Missing"));
        fail("misspelt class", () -> Class.forName("android.os.Traces"));
        fail("support class", () -> Class.forName("android.support.v4.util.Pair"));
        fail("desktop class", () -> Class.forName("java.awt.Point"));
        fail("misspelt method", () -> android.os.Process.class.getDeclaredMethod("myPidd"));
        fail("misspelt core field", () -> Thread.class.getDeclaredField("nativePear"));
        fail("misspelt digest", () -> MessageDigest.getInstance("SHA-257"));
        fail("own library", () -> load("mine"));
        fail("own native", () -> {
            unregistered();
            return null;
        });
    }

    private static Object load(String library) {
        System.loadLibrary(library);
        return library;
    }

    private static void fail(String name, Callable<Object> attempt) {
        try {
            attempt.call();
        } catch (Throwable thrown) {
            System.out.println("== " + name);
            thrown.printStackTrace(System.out);
        }
    }
}
