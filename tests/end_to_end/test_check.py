"""`arthook check`: each scenario passes a sound build, and catches one that is broken for it."""

import json
from pathlib import Path

import pytest

from pytest_arthook.core.resources import device_app
from tests.support.frameworks import framework

BEFORE = "current.before(receiver, arguments);"
LOCKS = """
    boolean odd = Thread.currentThread().getId() % 2 == 1;
    synchronized (odd ? Hooked.class : Art.class) {
        Thread.yield();
        synchronized (odd ? Art.class : Hooked.class) { current.before(receiver, arguments); }
    }
"""
NO_LISTENER = """listener = new Listener() {
    public void before(Object receiver, Object[] arguments) {}
    public Object after(Object result) { return result; }
};"""
DISABLE = "Art.redirect(handle, false);"
READ_AGAIN = "Thread.sleep(1); current = listener;"
# The scenarios of what the samples do not promise.
UNCLAIMED = ("replacing", "core-internals", "deoptimising", "debuggable")
BREAKS = {
    "half a hook": (
        "patch-race",
        "wrong-value",
        {"Hooked": {DISABLE: DISABLE + NO_LISTENER, BEFORE: BEFORE + READ_AGAIN}},
    ),
    "locks in either order": ("deadlock", "hung", {"Hooked": {BEFORE: LOCKS}}),
    "long cut to an int": (
        "shapes",
        "wrong-value",
        {"bridge": {"CASE('J', j, Long)": "CASE('J', i, Long)"}},
    ),
    "exception swallowed": (
        "method-kinds",
        "wrong-value",
        {"Hooked": {"throw thrown.getCause();": "return null;"}},
    ),
    "never redirected": (
        "moving-gc",
        "hook-missed",
        {"Hooked": {"Art.redirect(handle, true);": ""}},
    ),
    "throws": (
        "moving-gc",
        "threw",
        {"Hooked": {BEFORE: "if (current != null) throw new IllegalStateException();"}},
    ),
    "no library": (
        "moving-gc",
        "failed-to-start",
        {"Hooks": {'loadLibrary("sample")': 'loadLibrary("gone")'}},
    ),
    "says its guard is off": (
        "moving-gc",
        "guard-off",
        {
            "Backup": {
                "start() {}": 'start() { android.util.Log.w("x", "DisableMovingGC not found"); }'
            }
        },
    ),
    "exits early": (
        "gc-starvation",
        "inconclusive",
        {"Hooked": {BEFORE: "Runtime.getRuntime().halt(0);"}},
    ),
}


def check(project, build, *words, device="lab"):
    return project.arthook("check", build, f"--device={device}", "--json", *words)


def outcomes(run):
    return {
        each["name"]: each["outcome"] for each in run.json.get("scenarios") or run.json["results"]
    }


@pytest.mark.long
def test_rooted_passes_through_pytest(project):
    run = project.pytest(
        "--pyargs", "pytest_arthook.suite", "--device=lab", "--build=sample:rooted"
    )

    assert run.status == 0, run
    assert "20 passed, 7 skipped" in run.stdout
    assert run.results["test_scenario[hot-calls-lab-rooted]"]["detail"] == "this runtime has no JIT"


@pytest.mark.slow
def test_fixed_fails_on_starvation_alone(project):
    run = check(project, "sample:fixed")

    assert run.status == 1
    failed = {name: each for name, each in outcomes(run).items() if each != "passed"}
    assert failed == {"gc-starvation": "out-of-memory"} | dict.fromkeys(
        (*UNCLAIMED, "hot-calls", "jit-cache", "aot-code"), "skipped"
    )


@pytest.mark.parametrize("device", ["lab", pytest.param("lab:art14", marks=pytest.mark.art14)])
def test_a_guard_alone_leaves_the_backup_in_stack_traces(project, device):
    guard_alone = framework("fixed", Backup={"Art.runAsTarget(target, slot);": ""})

    run = check(project, guard_alone, "--scenario=stack-traces", device=device)

    assert (run.status, outcomes(run)) == (1, {"stack-traces": "crashed"}), run
    assert run.json["scenarios"][0]["findings"][0]["diagnosis"] == "stale-class-in-stack-trace"


@pytest.mark.parametrize("name", BREAKS)
def test_broken_build(project, name):
    scenario, outcome, edits = BREAKS[name]

    # One victim shows such a fault of the moving-GC scenario as well as all nine.
    is_narrowed = name == "says its guard is off"
    command = ("sweep", "--victim=static") if is_narrowed else ("check", f"--scenario={scenario}")

    run = project.arthook(
        *command, framework("rooted", **edits), "--device=lab", "--json", "--stall=5"
    )

    assert outcomes(run) == {scenario: outcome}, run
    assert run.status == (2 if outcome == "inconclusive" else 1)
    if outcome == "hung":
        assert '"arthook-caller-3" BLOCKED' in run.json["scenarios"][0]["text"]


def test_a_crash_in_one_case_has_its_source_line_and_the_rest_still_run(project):
    copying = "copy->flags = (copy->flags"
    crash = f"if (copy->flags & CONSTRUCTOR) *(volatile int*)16 = 0;\n  {copying}"
    aar = framework("rooted", methods={copying: crash})
    line = device_app("sample/common/methods.c").read_text().partition(copying)[0].count("\n") + 1

    run = check(project, aar, "--scenario=method-kinds", f"--symbols={aar.parent}")

    [result] = run.json["scenarios"]
    [finding] = result["findings"]
    top = finding["crash"]["frames"][0]
    assert (finding["method"], result["evidence"]["cases_run"]) == ("constructor", 8)
    assert (top["function"], Path(top["file"]).name, top["line"]) == (
        "Java_arthook_sample_Art_copy",
        "methods.c",
        line,
    )


@pytest.mark.slow
def test_known_findings_gate_only_on_change(project):
    def gate(name, *words):
        narrow = ("--device=lab", "--victim=static", "--stage=call", "--known=known.json")
        return project.arthook("sweep", f"sample:{name}", *narrow, *words)

    assert gate("repro", "--update-known").status == 0
    [known] = json.loads((project.path / "known.json").read_text())["findings"]
    assert (known["scenario"], known["method"]) == ("moving-gc", "Backup.call")
    assert known["window"] == {"victim": "static", "stage": "call", "rival": "gc"}
    assert gate("repro").status == 0

    new, vanished = gate("inert"), gate("rooted")

    assert (new.status, vanished.status) == (1, 1)
    assert "new finding: moving-gc: guard-off at guard-symbols-missing" in new.stdout
    assert "has vanished" in vanished.stdout


def test_a_skipped_moving_gc_scenario_is_no_answer(project):
    project.write(
        "Refusing.java",
        """
        public class Refusing implements arthook.Adapter {
            public void start(java.util.Map<String, String> options) {}

            public arthook.Hook hook(java.lang.reflect.Member target, arthook.Callback callback) {
                throw new arthook.Unsupported("not today");
            }
        }
        """,
    )
    project.write(
        "plugin.py",
        """
        from pathlib import Path
        from pytest_arthook import Adapter, hookimpl

        @hookimpl
        def arthook_adapters():
            return [Adapter("refusing", Path("Refusing.java"), lambda classes: {})]
        """,
    )

    words = ("--plugin=plugin.py", "--scenario=moving-gc", "--scenario=shapes")
    run = check(project, "sample:rooted", *words)

    assert outcomes(run) == {"moving-gc": "skipped", "shapes": "skipped"}
    assert run.status == 2


@pytest.mark.art14
def test_rooted_passes_with_a_jit(project):
    run = check(project, "sample:rooted", device="lab:art14")

    others = {name: each for name, each in outcomes(run).items() if each != "passed"}
    assert others == dict.fromkeys(UNCLAIMED, "skipped"), run
    [evidence] = [each["evidence"] for each in run.json["scenarios"] if each["name"] == "hot-calls"]
    assert evidence["cold_caller_compiled"]
    assert evidence["warm_victim_compiled"]


@pytest.mark.art14
def test_a_hook_that_is_lost_to_inlining(project):
    inlinable = framework("rooted", methods={"~INTERPRETER_SHORTCUT) | DO_NOT_COMPILE": "~0)"})

    run = check(project, inlinable, "--scenario=hot-calls", device="lab:art14")

    assert outcomes(run) == {"hot-calls": "hook-missed"}
    assert run.json["scenarios"][0]["evidence"]["cold_caller_compiled"]
