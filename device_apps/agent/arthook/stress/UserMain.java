package arthook.stress;

import arthook.Context;
import arthook.Fault;
import arthook.Scenario;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Runs a user's own {@code main}, which starts the framework as it sees fit. */
public final class UserMain implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        String[] arguments = new String[context.number("arguments")];
        for (int i = 0; i < arguments.length; i++) arguments[i] = context.text("argument." + i);
        List<Thread> before = userThreads();
        mainOf(context.text("main")).invoke(null, (Object) arguments);
        // As under `java`, the program is over only when its last such thread is.
        while (true) {
            List<Thread> started = userThreads();
            started.removeAll(before);
            if (started.isEmpty()) return;
            for (Thread thread : started) thread.join();
        }
    }

    private static Method mainOf(String className) {
        try {
            Method main = Class.forName(className).getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers())) throw new NoSuchMethodException();
            main.setAccessible(true);
            return main;
        } catch (ClassNotFoundException | NoSuchMethodException missing) {
            throw Fault.inconclusive("there is no class " + className + " with a public static main(String[])");
        }
    }

    private static List<Thread> userThreads() {
        Thread[] all = new Thread[2 * Thread.activeCount()];
        Thread.enumerate(all);
        List<Thread> found = new ArrayList<>();
        for (Thread thread : all) {
            if (thread != null && !thread.isDaemon()) found.add(thread);
        }
        return found;
    }
}
