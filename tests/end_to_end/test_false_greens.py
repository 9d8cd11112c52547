"""Ways in which a run could end well without having tested anything."""

import pytest

from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST, ROOT
from tests.support.seeded import guarded_only

MARK = "pytest.mark.moving_gc_stress"
LATE = {
    "by a fixture": f"""
        @pytest.fixture(autouse=True)
        def marks(request): request.applymarker({MARK})
        def test_it(): pass
    """,
    "marked by the body": f"def test_it(request, device, build): request.applymarker({MARK})",
    "on a parameter": f"""
        @pytest.mark.parametrize("n", [pytest.param(1, marks={MARK})])
        def test_it(n): pass
    """,
    "on a unittest": f"""
        class TestIt(unittest.TestCase):
            @{MARK}
            def test_it(self): pass
    """,
    "from the body": "def test_it(request, device, build): request.getfixturevalue('stress')",
}


@pytest.mark.parametrize("how", LATE)
def test_a_stress_that_is_asked_for_too_late(project, how):
    file = project.write("test_it.py", LATE[how])
    file.write_text(f"import pytest, unittest\n{file.read_text()}")

    run = project.pytest("--device=lab", "--build=sample:rooted")

    assert run.status in (1, 4), run
    assert "put the marker on" in run.output or "name `stress` among" in run.output


@pytest.mark.no_lab
def test_a_marker_from_a_hook_in_a_run_with_no_option(project):
    hook = "def pytest_collection_modifyitems(items): items[0].add_marker('moving_gc_stress')"
    project.write("conftest.py", hook)
    project.write("test_it.py", "def test_it(): pass")

    run = project.start(project.python, "-m", "pytest").wait()

    assert (run.status, "moving_gc_stress did not run" in run.stdout) == (1, True)


@pytest.mark.parametrize("counter", ["int calls;", "static int calls;"])
def test_a_guard_that_is_dropped_once_a_hook_is_warm(project, counter):
    run = project.arthook(
        "compare",
        "sample:repro",
        guarded_only("++calls < 50", counter),
        "--device=lab",
        "--victim=static",
        "--stage=call",
    )

    assert run.status == 1, run
    assert "in a hooked call of the static victim: still open" in run.stdout


def test_a_build_that_never_hooks_cannot_be_listed_as_known(project):
    aar = framework("rooted", Hooked={"Art.redirect(handle, true);": ""})
    words = ("check", aar, "--device=lab", "--scenario=moving-gc", "--known=known.json")

    assert project.arthook(*words, "--update-known").status == 2
    assert project.arthook(*words).status == 2


def test_a_check_that_skips_everything(project):
    assert (
        project.arthook("check", "sample:repro", "--device=lab", "--scenario=hot-calls").status == 2
    )


def test_a_hook_with_no_decorator_still_counts(project):
    body = "public void run(arthook.Context context) { throw new Error(); }"
    project.write("Fails.java", f"public class Fails implements arthook.Scenario {{ {body} }}")
    project.write(
        "conftest.py",
        """
        from pathlib import Path
        from pytest_arthook import Scenario

        def arthook_scenarios():
            return [Scenario("fails", Path("Fails.java"))]
        """,
    )

    words = ("--device=lab", "--build=sample:rooted", "-k", "fails")
    run = project.pytest("--pyargs", "pytest_arthook.suite", *words)

    assert list(run.outcomes.values()) == ["threw"], run


@pytest.mark.parametrize(
    ("name", "status", "said"),
    [("main", 1, "threw: java.lang.Error: late"), ("mian", 2, "with a public static main")],
)
def test_a_main_whose_thread_fails_later_or_that_is_no_main(project, name, status, said):
    project.write(
        "Later.java",
        f"""
        public class Later {{
            public static void {name}(String[] words) {{
                new Thread(() -> {{
                    java.util.concurrent.locks.LockSupport.parkNanos(300_000_000);
                    throw new Error("late");
                }}).start();
            }}
        }}
        """,
    )
    test = "@pytest.mark.reproduces('rooted')\ndef test_it(run_main): run_main('Later.java')"
    project.write("test_it.py", f"import pytest\n{test}")

    run = project.arthook("run", "sample:rooted", "Later.java", "--device=lab")

    assert (run.status, said in run.stdout) == (status, True), run
    assert project.pytest("--device=lab", "--build=sample:rooted").status == 1


@pytest.mark.parametrize(
    ("counter", "guarded", "said"),
    [
        ("int calls;", "++calls > 1", "in the first hooked call"),
        pytest.param(
            "static int calls;", "++calls > 1", "in the first hooked call", marks=pytest.mark.slow
        ),
        ("int calls;", "++calls != 3", "in a throwing call"),
    ],
)
def test_a_guard_that_one_kind_of_call_goes_without(project, counter, guarded, said):
    words = ("--device=lab", "--victim=static", "--stage=call")

    run = project.arthook("compare", "sample:repro", guarded_only(guarded, counter), *words)

    assert (run.status, said in run.stdout, "still open" in run.stdout) == (1, True, True), run
    replay = [line for line in run.stdout.splitlines() if line.startswith("replay: ")][-1]
    assert project.arthook(*replay.split()[2:]).status == 1


@pytest.mark.parametrize("owner", [pytest.param("NativeCall", marks=pytest.mark.slow), "Sub"])
def test_a_native_call_of_the_original(project, owner):
    edits = {
        "Art.refresh(target, method);": "",
        "return method.invoke(receiver": f"return {owner}.run(target, method, receiver",
        "final class Backup {": "class Sub extends NativeCall {}\nfinal class Backup {",
    }
    aar = framework("repro", "native_call", Backup=edits, NativeCall={"final class": "class"})

    run = project.arthook("sweep", aar, "--device=lab", "--victim=static", "--stage=call")

    assert (run.status, "libsample.so+" in run.stdout) == (1, True), run


def with_scenario(project, name, body, file="Mine"):
    code = f"public void run(arthook.Context context) {{ {body} }}"
    project.write(f"{file}.java", f"public class {file} implements arthook.Scenario {{ {code} }}")
    imports = "from pathlib import Path\nfrom pytest_arthook import Scenario"
    scenario = f"Scenario({name!r}, Path('{file}.java'))"
    project.write(f"{file}.py", f"{imports}\ndef arthook_scenarios(): return [{scenario}]")
    return f"--plugin={file}.py"


@pytest.mark.parametrize("name", ["packaging", "moving-gc", "shapes"])
def test_a_scenario_with_a_built_in_name_runs(project, name):
    plugin = with_scenario(project, name, 'throw new Error("mine ran");')

    run = project.arthook("check", "sample:rooted", "--device=lab", plugin, f"--scenario={name}")

    assert (run.status, "threw: java.lang.Error: mine ran" in run.stdout) == (1, True), run
    assert f"Mine.java ran in place of the built-in {name}" in run.stdout


@pytest.mark.no_lab
def test_two_scenarios_with_one_name(project):
    plugins = [with_scenario(project, "twice", "", file) for file in ("One", "Other")]

    run = project.arthook("check", "sample:rooted", "--device=lab", *plugins)

    assert run.refused("two scenarios are named 'twice'"), run


def test_a_scenario_that_skips_most_of_its_cases(project):
    refusal = """if (((java.lang.reflect.Method) target).getParameterCount() > 0) {
        throw new arthook.Unsupported("no stub for that");
    }"""
    project.write("plugin.py", (ROOT / "examples/extending/arthook_plugin.py").read_text())
    for name in ("MyAdapter", "TextVictim", "HookAgain"):
        text = (ROOT / f"examples/extending/{name}.java").read_text()
        project.write(f"{name}.java", text.replace("Hooks.hook(", f"{refusal} Hooks.hook("))

    words = ("--device=lab", "--plugin=plugin.py", "--scenario=shapes")
    run = project.arthook("check", "sample:rooted", *words)

    assert (run.status, "skipped  only 2 of 35 cases could run" in run.stdout) == (2, True), run


@pytest.mark.parametrize(("mode", "status"), [("inline", 2), ("replacement", 0)])
def test_an_inline_mode_that_falls_back_to_replacement(project, mode, status):
    build = f"{framework('rooted', 'pine_fork')}[mode={mode}]"

    run = project.arthook("check", build, "--device=lab", "--scenario=stack-traces")

    assert (run.status, "fell back to replacement" in run.stdout) == (status, bool(status)), run


@pytest.mark.parametrize(
    ("thread", "outcome", "workers"), [("caller", "crashed", "0"), ("main", "inconclusive", "1")]
)
def test_a_retry_erases_no_crash(project, thread, outcome, workers):
    once = f"""boolean is = Thread.currentThread().getName().contains("{thread}");
        if (is && new java.io.File("/data/local/tmp/once").mkdir()) Art.callOnHeap(16); return"""
    flaky_body = "def test_flaky(device): assert device.shell('mkdir /data/x', check=False).status"
    project.write("test_it.py", f"{EMPTY_STRESS_TEST}\n    {flaky_body}")
    aar = framework("rooted", Backup={"return": once})

    run = project.pytest("--device=lab", f"--build={aar}", "--reruns=2", "-n", workers)

    assert (run.status, "which no retry can undo" in run.stdout) == (1, True), run
    assert list(run.outcomes.values()) == [outcome, "passed"]
