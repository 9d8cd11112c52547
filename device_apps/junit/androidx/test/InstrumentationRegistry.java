package androidx.test;

import android.app.Instrumentation;
import android.content.Context;

/** The same registry, under its older name. */
public final class InstrumentationRegistry {
    private InstrumentationRegistry() {}

    public static Instrumentation getInstrumentation() {
        return androidx.test.platform.app.InstrumentationRegistry.getInstrumentation();
    }

    public static Context getContext() {
        return getInstrumentation().getContext();
    }

    public static Context getTargetContext() {
        return getInstrumentation().getTargetContext();
    }
}
