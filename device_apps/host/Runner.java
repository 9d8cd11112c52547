package arthook.host;

import android.app.Instrumentation;
import android.content.pm.ApplicationInfo;
import android.os.Bundle;
import android.os.Process;
import android.util.Base64;
import arthook.Agent;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Runs the agent inside an app, whose standard output goes nowhere. Lines go through `am instrument`. */
public final class Runner extends Instrumentation {
    private String encodedArguments;

    @Override
    public void onCreate(Bundle extras) {
        encodedArguments = extras.getString("arguments");
        start();
    }

    @Override
    public void onStart() {
        report("pid", String.valueOf(Process.myPid()));
        int flags = getTargetContext().getApplicationInfo().flags;
        System.setProperty("arthook.debuggable", String.valueOf((flags & ApplicationInfo.FLAG_DEBUGGABLE) != 0));
        String words = new String(Base64.decode(encodedArguments, Base64.URL_SAFE), StandardCharsets.UTF_8);
        System.setOut(new PrintStream(new Lines()));
        Agent.instrumentation = this;
        Agent.run(("victims_dex=" + extractVictims() + "\0" + words).split("\0"), new Lines());
    }

    private void report(String key, String value) {
        Bundle status = new Bundle();
        status.putString(key, value);
        sendStatus(0, status);
    }

    private File extractVictims() {
        File dex = new File(getTargetContext().getCacheDir(), "victims.dex");
        dex.delete();
        try (InputStream in = getTargetContext().getAssets().open("victims.dex");
                OutputStream out = new FileOutputStream(dex)) {
            byte[] block = new byte[8192];
            for (int length; (length = in.read(block)) > 0; ) out.write(block, 0, length);
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
        // From Android 14 an app may not load a dex file that it can write.
        dex.setReadOnly();
        return dex;
    }

    private final class Lines extends java.io.ByteArrayOutputStream {
        @Override
        public synchronized void write(int next) {
            if (next != '\n') {
                super.write(next);
                return;
            }
            report("line", new String(buf, 0, count, StandardCharsets.UTF_8));
            reset();
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            for (int i = start; i < start + length; i++) write(bytes[i]);
        }
    }
}
