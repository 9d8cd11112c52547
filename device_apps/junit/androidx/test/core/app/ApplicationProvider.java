package androidx.test.core.app;

import android.content.Context;
import androidx.test.InstrumentationRegistry;

/** Stands in for AndroidX's. */
public final class ApplicationProvider {
    private ApplicationProvider() {}

    @SuppressWarnings("unchecked")
    public static <T extends Context> T getApplicationContext() {
        return (T) InstrumentationRegistry.getTargetContext().getApplicationContext();
    }
}
