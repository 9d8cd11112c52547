package android.content;

import android.content.pm.ApplicationInfo;
import android.content.res.AssetManager;
import java.io.File;
import java.util.zip.ZipFile;

public class Context {
    private final ZipFile apk;
    private final File cache;

    public Context(ZipFile apk, File cache) {
        this.apk = apk;
        this.cache = cache;
    }

    public ApplicationInfo getApplicationInfo() {
        return new ApplicationInfo();
    }

    public File getCacheDir() {
        return cache;
    }

    public AssetManager getAssets() {
        return new AssetManager(apk);
    }
}
