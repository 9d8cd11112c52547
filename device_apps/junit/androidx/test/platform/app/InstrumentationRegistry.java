package androidx.test.platform.app;

import android.app.Instrumentation;
import android.os.Bundle;
import arthook.Agent;
import arthook.Fault;

/** Stands in for AndroidX's, and gives the host app's instrumentation. */
public final class InstrumentationRegistry {
    private InstrumentationRegistry() {}

    public static Instrumentation getInstrumentation() {
        if (Agent.instrumentation == null) {
            throw Fault.inconclusive("the test asks for an app's Context, which it has only on a phone, in the mode `app`");
        }
        return (Instrumentation) Agent.instrumentation;
    }

    public static Bundle getArguments() {
        return new Bundle();
    }
}
