package arthook.generated;

import arthook.Context;
import arthook.Reflection;
import arthook.Scenario;

/** Runs a test that is about to be printed, to see that it fails as the case did. */
public final class PrintedTest implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        Class<?> test = Class.forName(context.text("test"));
        Reflection.call(test.getMethod("test"), test.getConstructor().newInstance());
    }
}
