"""Endings that are not the build's fault, or that the agent cannot report by itself."""

from pathlib import Path

import pytest

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.api.session import open_target
from pytest_arthook.builds.build import Probes
from tests.support.frameworks import framework

pytestmark = pytest.mark.lab

BEFORE = "current.before(receiver, arguments);"
FAILS_WITH_PROBES = """start() {
    String[] jars = System.getProperty("java.class.path").split(":");
    try (java.util.Scanner own = new java.util.Scanner(new java.io.File(jars[1]), "ISO-8859-1")) {
        if (own.findWithinHorizon("Larthook/[P]robe;", 0) != null) throw new Error();
    } catch (java.io.IOException error) {
        throw new AssertionError(error);
    }
}"""
PLUGIN = """
    from pathlib import Path
    from pytest_arthook import Scenario, hookimpl

    @hookimpl
    def arthook_scenarios():
        return [Scenario("doomed", Path("Doomed.java"), has_control=True)]
"""
DOOMED = """
    public class Doomed implements arthook.Scenario {
        public void run(arthook.Context context) {
            if (%s) new arthook.stress.DeliberateCrash().run(context);
        }
    }
"""


def only_result(project, build, *words):
    run = project.arthook("check", build, "--device=lab", "--json", *words)
    [result] = run.json["scenarios"]
    return result


@pytest.mark.parametrize(
    ("when", "outcome"), [("true", "inconclusive"), ("context.hooks()", "crashed")]
)
def test_the_control_run_decides_whose_fault_it_is(project, when, outcome):
    project.write("plugin.py", PLUGIN)
    project.write("Doomed.java", DOOMED % when)

    result = only_result(project, "sample:rooted", "--plugin=plugin.py", "--scenario=doomed")

    assert result["outcome"] == outcome
    assert "SIGSEGV" in result["text"]


def test_a_vm_that_stops_whole_has_hung_and_shows_its_native_stack(project):
    suspended = "hook->target->flags = ("
    aar = framework(
        "rooted", methods={suspended: f"for (volatile int i = 1; i;) {{}}\n{suspended}"}
    )

    result = only_result(project, aar, "--scenario=patch-race", "--stall=1")

    assert result["outcome"] == "hung"
    assert "Java_arthook_sample_Art_redirect" in result["text"]


def test_a_site_whose_gc_cannot_return_is_no_window_and_no_pass(project):
    aar = framework("rooted", "gc_gate", Hooked={BEFORE: BEFORE + "Gate.pass();"})

    run = project.arthook(
        "sweep", aar, "--device=lab", "--victim=static", "--stall=2", "--skip=libsample", "--json"
    )

    assert (run.status, run.json["windows"]) == (2, []), run
    assert "gc() cannot return there" in run.json["results"][0]["doubts"][0]


def test_with_none_armed_probes_change_no_result():
    settings = {
        "victims": "arthook.victims.InstanceVictim",
        "calls": 5000,
        "threads": 2,
        "hammer": 1,
    }

    with open_target("lab", "sample:fixed") as target:
        runs = [
            launch_agent(target, "arthook.stress.HammerPhase", settings, probes=probes)
            for probes in (Probes.GC, Probes.NONE)
        ]

    assert {run.evidence["checksum"] for run in runs} == {
        sum((x * 31) ^ (x >> 3) for x in range(5000))
    }


def test_a_fault_that_only_the_probed_build_has_is_not_the_builds(project):
    aar = framework("rooted", Backup={"start() {}": FAILS_WITH_PROBES})

    run = project.arthook("sweep", aar, "--device=lab", "--victim=static")

    assert run.status == 2
    assert "the probed build fails where the shipped one does not" in run.stdout


def test_a_framework_that_fails_to_start_shows_its_root_cause_and_its_warnings(project):
    failing = """start() {
        android.util.Log.w("Mine", "no offsets for this ART");
        throw new RuntimeException(new IllegalStateException("the root"));
    }"""
    aar = framework("rooted", Backup={"start() {}": failing})

    result = only_result(project, aar, "--scenario=shapes")

    assert result["detail"] == "java.lang.IllegalStateException: the root"
    assert "it logged: Mine: no offsets for this ART" in result["text"]
    assert "no offsets for this ART" in Path(result["attachments"][0]).read_text()


@pytest.mark.parametrize(
    ("name", "outcome"), [("android.app.ActivityThread", "error"), ("my.Own", "failed-to-start")]
)
def test_a_class_that_only_the_lab_lacks_is_no_finding(project, name, outcome):
    needy = f"""start() {{
        try {{ Class.forName("{name}"); }} catch (Exception error) {{ throw new Error(error); }}
    }}"""

    result = only_result(
        project, framework("rooted", Backup={"start() {}": needy}), "--scenario=shapes"
    )

    assert (result["outcome"], name in result["detail"]) == (outcome, True)
