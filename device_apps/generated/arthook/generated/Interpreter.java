package arthook.generated;

import arthook.Context;
import arthook.Event;
import arthook.Fault;
import arthook.Heap;
import arthook.Hook;
import arthook.Promise;
import arthook.Scenario;
import arthook.Unsupported;
import arthook.generated.Behaviour.Does;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.lang.reflect.Member;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;

/** Takes the steps that scenarios/generated/orders.py wrote, and reports what each one saw. It judges nothing. */
public final class Interpreter implements Scenario {
    private final Map<String, Hook> hooks = new HashMap<>();
    private final Family[] copies = new Family[2];
    private Families families;
    private String family;
    private int repeats;

    @Override
    public void run(Context context) throws Throwable {
        families = new Families();
        Steps.adapter = context.adapter();
        for (Promise promise : Steps.adapter.promises()) new Event("promise").with("name", promise).send();
        repeats = context.number("repeats");
        Heap.makeRoom();
        Steps.collect();
        BufferedReader lines = new BufferedReader(new InputStreamReader(new InflaterInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(context.text("orders")))), StandardCharsets.UTF_8));
        int number = 0;
        for (String line; (line = lines.readLine()) != null; ) {
            String[] steps = line.split(";");
            families.rename(++number);
            context.runIsolatedCase("generated", () -> runCase(context, steps));
        }
    }

    /** The first word names the family. */
    private void runCase(Context context, String[] steps) throws Throwable {
        family = steps[0];
        copies[0] = copies[1] = null;
        hooks.clear();
        Values.forget();
        for (int i = 1; i < steps.length; i++) {
            Steps.collectIfDue();
            Steps.surprise = null;
            List<String> trace = take(steps[i].split("[|]", -1));
            Event step = Steps.surprise == null ? new Event("step") : Fault.describe("step", Steps.surprise);
            step.with("trace", String.join("\n", trace)).send();
            context.progress();
        }
    }

    private List<String> take(String[] words) throws Throwable {
        try {
            switch (words[0]) {
                case "hook": return hook(words);
                case "call": return call(words, 1).run();
                case "unhook":
                    // Its hook may have been refused.
                    if (hooks.containsKey(words[1])) hooks.get(words[1]).remove();
                    break;
                default:
                    Steps.collect();
            }
            return Collections.emptyList();
        } catch (Unsupported missing) {
            return Collections.singletonList("unsupported");
        }
    }

    /** After the verb come its name, the copy, the method, what it does, and what it needs for that. */
    private List<String> hook(String[] words) throws Throwable {
        Family copy = copy(words[2]);
        Member target = copy.member(Integer.parseInt(words[3]));
        Does does = Does.valueOf(words[4]);
        Behaviour behaviour;
        if (does == Does.CALLS_BEFORE || does == Does.CALLS_AFTER) {
            Prepared call = call(words, 5);
            behaviour = new Behaviour(words[1], does, call::run);
        } else {
            boolean isThrown = does.name().startsWith("THROWS");
            behaviour = new Behaviour(words[1], does, isThrown ? new Object[] {Values.thrown(words[5])} : values(words[5], copy));
        }
        try {
            hooks.put(words[1], Steps.hook(target, behaviour));
            return Collections.emptyList();
        } catch (Unsupported missing) {
            throw missing;
        } catch (Exception refusal) {
            Steps.surprise = refusal;
            return Collections.singletonList("refused");
        }
    }

    private interface Prepared {
        List<String> run();
    }

    /** Its words are the copy, the method, the route, the manner, the receiver, the arguments and what is thrown. */
    private Prepared call(String[] words, int at) throws Throwable {
        Family copy = copy(words[at]);
        int method = Integer.parseInt(words[at + 1]);
        String route = words[at + 2];
        Throwable thrown = words[at + 6].isEmpty() ? null : Values.thrown(words[at + 6]);
        // The objects are made as late as a printed test makes them, as that initialises their classes.
        Steps.Call call = () -> {
            Object receiver = Values.parsed(words[at + 4], copy);
            Object[] arguments = values(words[at + 5], copy);
            if (route.equals("DIRECT")) return copy.call(method, receiver, arguments);
            Member target = copy.member(method);
            return route.equals("ORIGINAL") ? Steps.callOriginal(target, receiver, arguments) : Steps.invoke(target, receiver, arguments);
        };
        Runnable once = () -> Steps.call(call, thrown);
        switch (words[at + 3]) {
            case "ON_NEW_THREAD": return () -> Steps.onNewThread(once);
            case "WHILE_INTERRUPTED": return () -> Steps.whileInterrupted(once);
            case "REPEATED": return () -> Steps.repeated(repeats, once);
            default: return () -> Steps.call(call, thrown);
        }
    }

    private static Object[] values(String list, Family copy) {
        String[] texts = list.isEmpty() ? new String[0] : list.split(",");
        Object[] values = new Object[texts.length];
        for (int i = 0; i < texts.length; i++) values[i] = Values.parsed(texts[i], copy);
        return values;
    }

    private Family copy(String number) throws ReflectiveOperationException {
        int at = Integer.parseInt(number);
        if (copies[at] == null) copies[at] = families.load(family);
        return copies[at];
    }
}
