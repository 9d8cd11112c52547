package arthook.stress;

import arthook.Context;
import arthook.Scenario;
import java.lang.reflect.Method;

/** Runs a user's own {@code main}, which starts the framework as it sees fit. */
public final class UserMain implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        String[] arguments = new String[context.number("arguments")];
        for (int i = 0; i < arguments.length; i++) arguments[i] = context.text("argument." + i);
        Method main = Class.forName(context.text("main")).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) arguments);
    }
}
