package android.content.res;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipFile;

public class AssetManager {
    private final ZipFile apk;

    public AssetManager(ZipFile apk) {
        this.apk = apk;
    }

    public InputStream open(String name) throws IOException {
        return apk.getInputStream(apk.getEntry("assets/" + name));
    }
}
