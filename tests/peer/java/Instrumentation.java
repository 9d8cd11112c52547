package android.app;

import android.content.Context;
import android.os.Bundle;
import java.io.File;
import java.nio.file.Files;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** usage: Instrumentation APK FOLDER CLASS KEY VALUE. Enough of Android to run the host's Runner. */
public class Instrumentation {
    private static Context context;
    private static final java.io.PrintStream OUT = System.out;

    public static void main(String[] words) throws Exception {
        ZipFile apk = new ZipFile(words[0]);
        for (ZipEntry entry : Collections.list(apk.entries())) {
            File library = new File(words[1], new File(entry.getName()).getName());
            if (entry.getName().startsWith("lib/")) Files.copy(apk.getInputStream(entry), library.toPath());
        }
        context = new Context(apk, new File(words[1]));
        Bundle extras = new Bundle();
        extras.putString(words[3], words[4]);
        ((Instrumentation) Class.forName(words[2]).getConstructor().newInstance()).onCreate(extras);
        // An app's main thread never ends.
        Thread.currentThread().join();
    }

    public void onCreate(Bundle extras) {}

    public void onStart() {}

    /** The thread's name is as in core/java/android/app/Instrumentation.java of frameworks/base. */
    public void start() {
        new Thread(this::onStart, "Instr: " + getClass().getName()).start();
    }

    public Context getTargetContext() {
        return context;
    }

    public void sendStatus(int code, Bundle status) {
        OUT.print("INSTRUMENTATION_STATUS: " + status + "\nINSTRUMENTATION_STATUS_CODE: " + code + "\n");
    }
}
