package androidx.test.ext.junit.runners;

import org.junit.runners.model.InitializationError;

/** The same runner, under its newer name. */
public final class AndroidJUnit4 extends androidx.test.runner.AndroidJUnit4 {
    public AndroidJUnit4(Class<?> type) throws InitializationError {
        super(type);
    }
}
