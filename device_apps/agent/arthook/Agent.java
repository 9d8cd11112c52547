package arthook;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** Starts the framework, runs one scenario and ends the process. Arguments are {@code key=value}. */
public final class Agent {
    private static final int DUMP_MS = 15_000;

    /** The host app's, or null outside an app. Its type is one that a lab may lack. */
    public static volatile Object instrumentation;

    static OutputStream host;

    private Agent() {}

    public static void main(String[] arguments) {
        run(arguments, new FileOutputStream(FileDescriptor.out));
    }

    /** Never returns. Each write to {@code host} is one whole event. */
    public static void run(String[] arguments, OutputStream host) {
        Agent.host = host;
        Event.sendTo(arthook.engine.Hold.around(host, arguments));
        // Android's own handler reports to the log and then dies by SIGKILL, like any outside kill.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, thrown) -> end(Fault.describe("end", thrown)));
        Event last;
        try {
            Context context = new Context(parse(arguments));
            Watchdog watchdog = new Watchdog(context.number("stall_ms"));
            watchdog.startQuietly();
            new Event("start").with("pid", Signals.PID).send();
            Scenario scenario = (Scenario) instantiate(context.text("scenario"));
            context.startFramework();
            watchdog.beginBeats();
            new Event("ready").send();
            scenario.run(context);
            last = new Event("end").with("outcome", "passed");
        } catch (Throwable thrown) {
            last = Fault.describe("end", thrown);
        }
        end(last);
    }

    /** Only the first thread to get here is heard. */
    static synchronized void end(Event last) {
        System.out.flush();
        last.send();
        leave();
    }

    /** Without root, a crash's dump is the only way to a thread's native stack. */
    static synchronized void endWithDump(int tid, Event last) {
        System.out.flush();
        last.send();
        try {
            if (Signals.send(tid, Signals.ABORT)) Thread.sleep(DUMP_MS);
        } catch (InterruptedException stopped) {
            // It leaves either way.
        }
        leave();
    }

    /** Up to Android 10, halt runs static destructors while the other threads still use them. */
    private static void leave() {
        Signals.send(Signals.PID, Signals.KILL);
        Runtime.getRuntime().halt(0);
    }

    static Object instantiate(String className) throws ReflectiveOperationException {
        return Class.forName(className).getConstructor().newInstance();
    }

    private static Map<String, String> parse(String[] arguments) {
        Map<String, String> settings = new HashMap<>();
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            settings.put(argument.substring(0, equals), argument.substring(equals + 1));
        }
        return settings;
    }
}
