import arthook.sample.Hooks;
import arthook.sample.Listener;
import java.lang.reflect.Method;

/** Hooks through the sample framework, for the other classes here. */
final class Hooking {
    private Hooking() {}

    static void hook(Class<?> type, String name, Runnable before) throws Exception {
        Hooks.start();
        Method method = type.getDeclaredMethod(name, int.class);
        Hooks.hook(method, new Listener() {
            @Override
            public void before(Object receiver, Object[] arguments) {
                before.run();
            }

            @Override
            public Object after(Object result) {
                return (Integer) result + 1;
            }
        });
    }
}
