package arthook.junit;

import arthook.Context;
import arthook.Event;
import arthook.Fault;
import arthook.Scenario;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Lists the tests, and runs them one after another with no rival. users_code/plain.py reads its events. */
public final class PlainRun implements Scenario {
    /** Before the name of a class that has JUnit's annotations. */
    private static final String SURELY = "!";

    @Override
    public void run(Context context) throws Throwable {
        List<String> classes = classes();
        for (String wanted : context.list("wanted")) {
            String[] classAndPlaces = wanted.split(":");
            int number = Integer.parseInt(classAndPlaces[0]);
            run(context, number, classes.get(number), classAndPlaces[1]);
        }
        for (int number = context.number("all_from"); number < classes.size(); number++) {
            run(context, number, classes.get(number), null);
        }
    }

    private static void run(Context context, int number, String line, String places) throws Throwable {
        boolean isSure = line.startsWith(SURELY);
        String name = isSure ? line.substring(SURELY.length()) : line;
        context.progress();
        Class<?> type;
        try {
            type = Class.forName(name, false, PlainRun.class.getClassLoader());
            if (!TestClass.holdsTests(type)) return;
        } catch (ClassNotFoundException | LinkageError broken) {
            if (!isSure) return;
            new Event("class").with("number", number).send();
            throw Fault.thrownBy("", broken);
        }
        new Event("class").with("number", number).send();
        TestClass testClass = new TestClass(type);
        PlainListener listener = new PlainListener(context, testClass);
        if (!context.flag("only_lists")) listener.run(places == null ? testClass.tests : testClass.at(places));
    }

    private static List<String> classes() throws IOException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(
                PlainRun.class.getResourceAsStream("/arthook-classes.txt"), StandardCharsets.UTF_8))) {
            for (String line; (line = reader.readLine()) != null; ) lines.add(line);
        }
        return lines;
    }
}
