package arthook.scenarios;

import static arthook.Recorder.expect;

import arthook.Callback;
import arthook.Recorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a callback may do: edit arguments, replace the result, and make hooked calls of its own.
 * Nothing is asserted inside a callback, as many frameworks drop what it throws.
 */
public final class Callbacks extends Cases {
    static final class Box {
        final long value;

        Box(long value) {
            this.value = value;
        }
    }

    static String joined(int a, long b, double c, String d) { return a + " " + b + " " + c + " " + d; }
    String joinedOnInstance(boolean a, float b, String c) { return a + " " + b + " " + c; }
    static String shown(String text) { return "<" + text + ">"; }
    static long wide(long x) { return x; }
    static double real(double x) { return x; }
    static String text(String x) { return x; }
    static String toNull(String x) { return x; }
    static String fromNull(String x) { return null; }
    static String outer(String x) { return "outer " + x; }
    static String inner(String x) { return "inner " + x; }
    static String again(String x) { return "again " + x; }
    static String caller(String x) { return callee("its own") + " " + x; }
    static String callee(String x) { return x; }

    @Override
    void cases() {
        add("edited arguments", () -> {
            context.hook(own("joined"), passing(-5, 1L << 40, 0.25, "new"));
            expect("what the original saw", joined(1, 2, 3, "old"), "-5 1099511627776 0.25 new");
        });
        add("edited arguments of an instance method", () -> {
            context.hook(own("joinedOnInstance"), passing(true, 1.5f, "new"));
            expect("what the original saw", joinedOnInstance(false, 0, "old"), "true 1.5 new");
        });
        add("edited arguments of a constructor", () -> {
            context.hook(Box.class.getDeclaredConstructor(long.class), passing(-7L));
            expect("what the original saw", new Box(1).value, -7L);
        });
        add("an argument set to null", () -> {
            context.hook(own("shown"), passing(new Object[] {null}));
            expect("what the original saw", shown("old"), "<null>");
        });
        add("replaced results", () -> {
            context.hook(own("wide"), returning(Long.MIN_VALUE + 1));
            context.hook(own("real"), returning(-0.5));
            context.hook(own("text"), returning("new"));
            expect("the long", wide(1), Long.MIN_VALUE + 1);
            expect("the double", real(1), -0.5);
            expect("the object", text("old"), "new");
        });
        add("a result replaced by null", () -> {
            context.hook(own("toNull"), returning(null));
            expect("the result", toNull("old"), null);
        });
        add("a null result replaced", () -> {
            context.hook(own("fromNull"), returning("new"));
            expect("the result", fromNull("old"), "new");
        });
        add("a callback calls another hooked method", this::nested);
        add("a callback calls its own method", this::reentrant);
        add("the original calls a hooked method", () -> {
            Recorder ofCallee = record(own("callee"));
            Recorder ofCaller = expectHooked(own("caller"), () -> caller("x"), "its own x");
            ofCallee.expectCalls(2, 2);
            expect("the outer callback's result", ofCaller.result, "its own x");
        });
    }

    private void nested() throws Throwable {
        List<String> seen = new ArrayList<>();
        Recorder ofInner = record(own("inner"));
        context.hook(own("outer"), new Callback() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                seen.add(inner("before"));
            }

            @Override
            public Object after(Object result) {
                seen.add(inner("after"));
                return result;
            }
        });
        expect("the outer result", outer("x"), "outer x");
        expect("the inner results", seen, Arrays.asList("inner before", "inner after"));
        ofInner.expectCalls(2, 2);
    }

    private void reentrant() throws Throwable {
        List<Object> results = new ArrayList<>();
        context.hook(own("again"), new Callback() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                if ("first".equals(arguments[0])) again("second");
            }

            @Override
            public Object after(Object result) {
                results.add(result);
                return result;
            }
        });
        expect("the outer result", again("first"), "again first");
        expect("the callback's results", results, Arrays.asList("again second", "again first"));
    }

    private static Callback passing(Object... edited) {
        return new Passive() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                System.arraycopy(edited, 0, arguments, 0, edited.length);
            }
        };
    }

    private static Callback returning(Object replaced) {
        return new Passive() {
            @Override
            public Object after(Object result) {
                return replaced;
            }
        };
    }
}
