"""What a bridge would hide of a module's callbacks."""

from tests.support.frameworks import framework
from tests.support.junit import LAB, outcomes, results

MODULE = """
    import org.example.elm.*;
    import org.junit.Test;

    public class Module {
        static void a() {}
        static void b() {}
        static void c() {}

        static void hook(String name, boolean fails) throws Exception {
            ElmBridge.hookMethod(Module.class.getDeclaredMethod(name), new ElmHook() {
                @Override protected void beforeHookedMethod(MethodHookParam call) {
                    if (fails) throw new IllegalStateException("oops");
                }
            });
        }

        @Test public void fails() throws Exception { hook("a", true); a(); }
        @Test public void works() throws Exception { hook("b", false); b(); }
        @Test public void idles() throws Exception { hook("c", false); }
    }
"""


def test_a_swallowed_throw_fails_and_an_idle_hook_is_named(project):
    swallows = {
        "beforeHookedMethod(call);": "try { beforeHookedMethod(call); } catch (Throwable t) {}"
    }
    aar = framework("rooted", "xposed_fork", ElmHook=swallows)
    project.write("Module.java", MODULE)

    run = project.arthook("test", aar, "Module.java", LAB, "--rival=none", "--json")

    seen = {name.partition("#")[2]: each for name, each in results(run).items()}
    assert sorted(outcomes(run).values()) == ["passed", "passed", "threw"], run
    assert "swallowed it: java.lang.IllegalStateException: oops" in seen["fails"]["detail"]
    assert seen["idles"]["notes"] == ["hooked, but its callback never ran: Module.c"]
    assert seen["works"]["notes"] == []
