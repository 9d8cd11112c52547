"""A user's test against the rivals: every way in which its call could go unpaused."""

import pytest

from tests.support.frameworks import framework
from tests.support.junit import (
    EXAMPLE,
    IN_JAVA,
    JAVA,
    LAB,
    line_of,
    outcomes,
    replayed,
    results,
    sources,
)
from tests.support.project import wait_until

CALLING = ("OnAnotherThread#test", "WithATimeout#test", "OnlyOnce#test", "InOrder#b_calls")
THIRD_CALL = """
    public class Third {
        static int own(int x) { return x; }
        @org.junit.Test public void test() throws Exception {
            Hooking.hook(Third.class, "own", () -> {});
            own(1);
            own(2);
            own(33);
            own(4);
        }
    }
"""


def test_a_window_is_placed_and_replayed(project):
    plain = project.arthook("test", "sample:repro", EXAMPLE, LAB, "--rival=none")
    run = project.arthook("test", "sample:repro", EXAMPLE, LAB, "--json")

    [result] = run.json["results"]
    [finding] = result["findings"]
    assert (plain.status, run.status) == (0, 1), (plain, run)
    assert result["name"] == "org.example.HookTest#theHookAddsOne"
    assert finding["title"].startswith("Backup.call (Backup.java:")
    line = line_of(EXAMPLE / "HookTest.java", "twice(3)")
    assert f"running HookTest.theHookAddsOne (HookTest.java:{line})\n" in finding["text"]
    [again] = replayed(project, finding, "--json").json["results"][0]["findings"]
    assert again["title"] == finding["title"]


def test_ctrl_c_gives_the_windows_of_the_test_under_way(project):
    words = (LAB, "--exhaustive", "--jobs=1", "--json")
    run = project.start_arthook("test", "sample:repro", EXAMPLE, *words)
    wait_until(lambda: "found a window" in run.output)

    run.press_ctrl_c()

    ended = run.wait()
    result = ended.json["results"][0]
    assert (ended.status, result["name"]) == (2, "org.example.HookTest#theHookAddsOne"), ended
    assert result["findings"][0]["replay"].startswith("arthook test sample:repro")
    assert "interrupted, before its control run" in result["text"]


@pytest.mark.parametrize("device", ["lab", pytest.param("lab:art14", marks=pytest.mark.art14)])
def test_a_test_proves_a_fix(project, device):
    words = ("--tests", EXAMPLE, f"--device={device}", "--json")

    run = project.arthook("compare", "sample:repro", "sample:rooted", *words)

    assert (run.status, run.json["verdict"]) == (0, "fixed"), run
    evidence = run.json["devices"][0]["fixed"]["evidence"]
    for name in ("native_sites_reached", "own_sites_reached", "probes_moved", "class_moves"):
        assert evidence[name] > 0
    assert evidence["hooked_classes"] == 1


@pytest.mark.slow
def test_ten_runs_of_ten(project):
    asked = (["sample:repro", "--rival=none"], ["sample:repro"], ["sample:rooted"])

    runs = [project.arthook("test", *each, EXAMPLE, LAB) for each in asked * 10]

    assert [(x.status, "Backup.java:22" in x.stdout) for x in runs] == [
        (0, False),
        (1, True),
        (0, False),
    ] * 10


@pytest.mark.slow
def test_no_call_hides_from_the_pauses(project):
    run = project.arthook("test", "sample:repro", *sources("Hidden"), LAB, IN_JAVA, "--json")

    assert outcomes(run) == {
        **dict.fromkeys([*CALLING, "InALoop#test"], "crashed"),
        "InOrder#a_hooks": "passed",
        "WithNoHook#test": "skipped",
    }, run


@pytest.mark.slow
def test_none_of_them_blames_a_sound_build(project):
    run = project.arthook("test", "sample:rooted", *sources("Hidden"), LAB, "--json")

    assert (run.status, set(outcomes(run).values())) == (0, {"passed", "skipped"}), run


def test_the_quicker_of_those(project):
    only = [f"--only=Hidden${each}" for each in ("WithATimeout", "InOrder#b_calls", "WithNoHook")]

    run = project.arthook("test", "sample:repro", *sources("Hidden"), *only, LAB, IN_JAVA, "--json")

    assert list(outcomes(run).values()) == ["crashed", "crashed", "skipped"], run
    assert "reached no site of the build" in results(run)["WithNoHook#test"]["detail"]


@pytest.mark.slow
def test_a_long_loop_costs_few_probes(project):
    words = (*sources("Hidden"), "--only=Hidden$InALoop", LAB, IN_JAVA, "--json")

    run = project.arthook("test", "sample:rooted", *words)

    assert run.status == 0, run
    assert run.json["results"][0]["evidence"]["probes_armed"] < 200


def test_a_window_that_only_a_later_line_opens(project):
    aar = framework(
        "repro",
        Backup={
            "Art.refresh(target, method);": "Guard guard = arguments[0].equals(33) ? NONE : "
            "Guard.COPYING; guard.hold(); try { Art.refresh(target, method);",
            "invoke(receiver, arguments);": "invoke(receiver, arguments); } "
            "finally { guard.release(); }",
            "static void start() {}": 'static final Guard NONE = new Guard("a", "b"); '
            "static void start() {}",
        },
    )
    test = project.write("Third.java", THIRD_CALL)

    run = project.arthook("test", aar, test, JAVA / "Hooking.java", LAB, IN_JAVA)

    assert f"(Third.java:{line_of(test, 'own(33)')})" in run.stdout, run


def test_a_test_that_wears_out_is_not_taken_for_a_window(project):
    wears_out = """Hooking.hook(Third.class, "own", () -> {});
        int runs = Integer.getInteger("runs", 0);
        System.setProperty("runs", "" + (runs + 1));
        org.junit.Assert.assertTrue(runs < 5); }}"""
    project.write("Third.java", THIRD_CALL.partition("Hooking")[0] + wears_out)

    words = ("--skip=arthook.sample.Hooked", "--skip=arthook.sample.Guard", "--skip=Hooking")
    run = project.arthook(
        "test", "sample:rooted", "Third.java", JAVA / "Hooking.java", LAB, IN_JAVA, *words
    )

    assert run.status == 0, run
    assert "each pause had a process of its own, as it does not repeat in one" in run.stdout


@pytest.mark.long
def test_a_gc_loop_of_its_own_misplaces_no_window(project):
    hopes_for_luck = """Hooking.hook(Third.class, "own", () -> {});
        // Only under probes, so that its plain run cannot be lucky.
        boolean loops = arthook.Probe.isWatching();
        Thread collector = new Thread(() -> {
            for (int i = 0; loops && i < 3; i++) Runtime.getRuntime().gc();
        });
        collector.start();
        for (int x = 0; x < 2000; x++) own(x);
        collector.join(); }}"""
    project.write("Third.java", THIRD_CALL.partition("Hooking")[0] + hopes_for_luck)

    words = ("Third.java", JAVA / "Hooking.java", LAB, IN_JAVA, "--json")
    run = project.arthook("test", "sample:repro", *words, "--skip=arthook.sample.Hooked")

    [result] = run.json["results"]
    assert ([x["method"] for x in result["findings"]], result["doubts"]) == (["Backup.call"], [])


def test_a_race_in_a_callback(project):
    words = (*sources("Counting"), LAB, IN_JAVA, "--rival=race", "--json")

    run = project.arthook("test", "sample:rooted", *words)

    assert outcomes(run) == {"Counting#withNoLock": "threw", "Counting#withALock": "passed"}, run
    line = line_of(JAVA / "Counting.java", "// the race")
    finding = results(run)["Counting#withNoLock"]["findings"][0]
    assert f"(Counting.java:{line}): the other lambda here" in finding["title"]
    assert results(run)["Counting#withALock"]["evidence"]["probes_blocked"] > 0
    assert replayed(project, finding).status == 1


def test_the_other_rivals(project):
    run = project.arthook("test", "sample:rooted", EXAMPLE, LAB, IN_JAVA, "--rival=all", "--json")

    assert run.status == 0, run
    rivals = {each["rival"] for each in run.json["results"][0]["paths"]}
    assert rivals == {"gc", "mid-gc", "call", "unhook", "hook", "stack", "suspend"}


def test_a_main_becomes_a_certain_repro(project):
    project.write(
        "Report.java",
        """
        import arthook.sample.*;
        public class Report implements Listener {
            static int own(int x) { return x; }
            public void before(Object receiver, Object[] arguments) {}
            public Object after(Object result) { return result; }
            public static void main(String[] words) throws Exception {
                Hooks.start();
                Hooks.hook(Report.class.getDeclaredMethod("own", int.class), new Report());
                new Thread(() -> {
                    System.out.println(own(1) + words[0]);
                    System.exit(0);
                }).start();
            }
        }
        """,
    )
    skips = (f"--skip=arthook.sample.{each}" for each in ("Hooked", "Hooks", "Guard"))
    words = ("sample:repro", "Report.java", "a b", LAB, "--json")

    plain = project.arthook("run", *words)
    run = project.arthook("run", *words, "--rival=gc", IN_JAVA, "--skip=Report", *skips)

    assert (plain.status, run.status) == (0, 1), (plain, run)
    [finding] = run.json["results"][0]["findings"]
    assert "on another thread of the main of Report.java" in finding["provocation"]
    assert replayed(project, finding).status == 1
