package example;

import arthook.sample.Hooks;
import arthook.sample.Listener;

/** A bug report's own program, which starts the framework itself. */
public final class Report {
    static int answer() {
        return 41;
    }

    public static void main(String[] arguments) throws Exception {
        Hooks.start();
        Hooks.hook(Report.class.getDeclaredMethod("answer"), new Listener() {
            @Override
            public void before(Object receiver, Object[] arguments) {}

            @Override
            public Object after(Object result) {
                return (Integer) result + 1;
            }
        });
        System.out.println(arguments[0] + " " + answer());
    }
}
