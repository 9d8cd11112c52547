"""Ways in which a run could end well without having tested anything."""

import pytest

from tests.support.frameworks import framework

HOLD = "CallGuard.GUARD.hold();"
RELEASE = "CallGuard.GUARD.release();"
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


def test_a_marker_from_a_hook_in_a_run_with_no_option(project):
    hook = "def pytest_collection_modifyitems(items): items[0].add_marker('moving_gc_stress')"
    project.write("conftest.py", hook)
    project.write("test_it.py", "def test_it(): pass")

    run = project.start(project.python, "-m", "pytest").wait()

    assert (run.status, "moving_gc_stress did not run" in run.stdout) == (1, True)


@pytest.mark.parametrize("counter", ["int calls;", "static int calls;"])
def test_a_guard_that_is_dropped_once_a_hook_is_warm(project, counter):
    edits = {
        "private final Member target;": f"private final Member target; {counter}",
        HOLD: f"boolean cold = ++calls < 50; if (cold) {HOLD}",
        RELEASE: f"if (cold) {RELEASE}",
    }

    run = project.arthook(
        "compare", "sample:repro", framework("fixed", Backup=edits), "--device=lab"
    )

    assert run.status == 1, run
    assert "not-fixed on lab: a GC at Backup.call" in run.stdout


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
