package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Context;
import arthook.Fault;
import arthook.Recorder;
import java.io.IOException;
import java.lang.reflect.Method;

/** A replacement runs in place of the original, which can still be called directly. */
public final class Replacing extends Cases {
    private static final IOException FAILURE = new IOException("as planned");
    private static int originalsRun;

    static int probe(int x) { return x; }
    static int plain(int x) { originalsRun++; return x; }
    Object onInstance(long x) { originalsRun++; return null; }
    static void nothing(int x) { originalsRun++; }
    static String toNull(int x) { originalsRun++; return "old"; }
    static int failing(int x) throws IOException { originalsRun++; return x; }
    int wrapped(int x) { return 2 * x; }
    static int direct(int x) { return 2 * x; }
    static int throwing(int x) throws IOException { throw FAILURE; }

    @Override
    void cases() throws Throwable {
        // Skips it all, with one reason, if the adapter cannot replace.
        context.replace(own("probe"), (receiver, arguments) -> 0);
        replaced("a static method", "plain", 42, () -> expect("the result", plain(1), 42));
        replaced("a void method", "nothing", null, () -> nothing(1));
        replaced("a null result", "toNull", null, () -> expect("the result", toNull(1), null));
        add("an instance method", () -> {
            context.replace(own("onInstance"), (receiver, arguments) -> new Object[] {receiver, arguments[0]});
            expect("what the replacement saw", onInstance(-1), new Object[] {this, -1L});
        });
        add("the replacement throws", () -> {
            context.replace(own("failing"), (receiver, arguments) -> {
                throw FAILURE;
            });
            expectFailure(() -> failing(1));
            expect("runs of the original", originalsRun, 0);
        });
        add("the replacement calls the original twice", () -> {
            Method target = own("wrapped");
            context.replace(target, (receiver, arguments) ->
                    context.callOriginal(target, receiver, context.callOriginal(target, receiver, arguments)));
            expect("the result", wrapped(3), 12);
        });
        add("the original is called from outside", () -> {
            Recorder recorder = expectHooked(own("direct"), () -> direct(1), 2);
            expect("the result", context.callOriginal(own("direct"), null, 21), 42);
            recorder.expectCalls(2, 2);
        });
        add("the original throws when called directly", () -> {
            record(own("throwing"));
            expectFailure(() -> context.callOriginal(own("throwing"), null, 1));
        });
    }

    private void replaced(String title, String name, Object result, Runnable call) {
        add(title, () -> {
            int[] runs = {0};
            context.replace(own(name), (receiver, arguments) -> {
                runs[0]++;
                return result;
            });
            call.run();
            expect("runs of the replacement", runs[0], 1);
            expect("runs of the original", originalsRun, 0);
        });
    }

    private static void expectFailure(Context.Case call) throws Throwable {
        try {
            call.run();
        } catch (IOException thrown) {
            expect("what the caller caught", thrown, FAILURE);
            return;
        }
        throw Fault.wrongValue("the exception was swallowed");
    }
}
