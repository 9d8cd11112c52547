package arthook.users;

import arthook.Context;
import arthook.Fault;
import arthook.Scenario;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Runs a user's own {@code main}, which starts the framework as it sees fit. */
public final class UserMain implements Scenario, UsersCode {
    private final Context context;

    /** As a scenario, which runs it plain. */
    public UserMain() {
        this(null);
    }

    public UserMain(Context context) {
        this.context = context;
    }

    @Override
    public void run(Context given) throws Throwable {
        UserMain main = new UserMain(given);
        try {
            main.run(Class.forName(main.className(), false, UserMain.class.getClassLoader()), () -> {});
        } catch (ClassNotFoundException missing) {
            throw main.hasNoMain();
        }
    }

    @Override
    public String className() {
        return context.text("main");
    }

    @Override
    public void run(Class<?> type, Runnable begin) throws Throwable {
        String[] arguments = new String[context.number("arguments")];
        for (int i = 0; i < arguments.length; i++) arguments[i] = context.text("argument." + i);
        List<Thread> before = userThreads();
        begin.run();
        mainOf(type).invoke(null, (Object) arguments);
        // As under `java`, the program is over only when its last such thread is.
        while (true) {
            List<Thread> started = userThreads();
            started.removeAll(before);
            if (started.isEmpty()) return;
            for (Thread thread : started) thread.join();
        }
    }

    private Method mainOf(Class<?> type) {
        try {
            Method main = type.getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers())) throw hasNoMain();
            main.setAccessible(true);
            return main;
        } catch (NoSuchMethodException missing) {
            throw hasNoMain();
        }
    }

    private Fault hasNoMain() {
        return Fault.inconclusive("there is no class " + className() + " with a public static main(String[])");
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
