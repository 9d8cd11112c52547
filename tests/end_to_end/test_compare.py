"""`arthook compare` on the samples, and on fixes that are wrong."""

from xml.etree import ElementTree

import pytest

from tests.support.frameworks import framework
from tests.support.seeded import HOLD, INVOKE, RELEASE

REFRESH = "Art.refresh(target, method);"
IN_NATIVE_CODE = {
    REFRESH: "",
    INVOKE: "return NativeCall.run(target, method, receiver, arguments);",
}
PADDING = 'JavaVM* vm; void padding(void) { __asm__(".space 400"); }'


def compare(project, repro, fixed, *words, narrow=("--victim=static", "--stage=call")):
    return project.arthook("compare", repro, fixed, "--device=lab", "--json", *narrow, *words)


def reasons(run):
    return " ".join(window["reason"] for window in run.json["windows"])


@pytest.mark.parametrize(
    ("repro", "fixed", "verdict", "status", "reason"),
    [
        ("repro", "fixed", "fixed", 0, "the guard refused the GC"),
        ("repro", "rooted", "fixed", 0, "the backup followed its class"),
        ("repro", "inert", "not-fixed", 1, "still open"),
        pytest.param("repro", "repro", "not-fixed", 1, "still open", marks=pytest.mark.slow),
        ("rooted", "fixed", "not-reproduced", 2, "neither the probes nor 2 runs"),
        ("rooted", "repro", "not-fixed", 1, "new in the fixed build"),
    ],
)
def test_samples(project, repro, fixed, verdict, status, reason):
    run = compare(project, f"sample:{repro}", f"sample:{fixed}", "--runs=2", "--junit=report.xml")

    assert (run.json["verdict"], run.status) == (verdict, status)
    assert reason in reasons(run)
    failure = ElementTree.parse(project.path / "report.xml").find(".//failure")
    assert (failure is None) == (verdict == "fixed")


@pytest.mark.slow
def test_the_samples_with_every_victim_and_stage(project):
    run = compare(project, "sample:repro", "sample:fixed", narrow=())

    assert (run.json["verdict"], len(run.json["windows"])) == ("fixed", 9)
    evidence = run.json["devices"][0]["fixed"]["evidence"]
    assert (evidence["hammer_runs"], evidence["class_moves"] >= 90) == (9, True)
    assert "probes_passed_over" not in evidence


@pytest.mark.slow
def test_a_window_in_native_code_is_matched_though_its_offsets_differ(project):
    repro, fixed = (
        framework(name, "native_call", Backup=IN_NATIVE_CODE, methods=edits)
        for name, edits in (("repro", {}), ("fixed", {"JavaVM* vm;": PADDING}))
    )

    run = compare(project, repro, fixed)

    [window] = run.json["windows"]
    assert (window["verdict"], window["method"]) == ("fixed", "libsample.so")
    assert window["reason"] == "the guard refused the GC"


def test_a_guard_taken_after_the_refresh(project):
    late = framework("fixed", Backup={REFRESH: "", HOLD: REFRESH + HOLD})

    run = compare(project, "sample:repro", late)

    assert run.json["verdict"] == "not-fixed"
    assert any(words in reasons(run) for words in ("new in the fixed build", "still open"))


def test_a_guard_leaked_on_a_throw(project):
    on_return = f"Object result = method.invoke(receiver, arguments); {RELEASE} return result;"
    leaky = framework("fixed", Backup={RELEASE: "", INVOKE: on_return})

    run = compare(project, "sample:repro", leaky)

    assert run.json["verdict"] == "not-fixed"
    assert "leaked-guard" in reasons(run)


@pytest.mark.parametrize(
    ("words", "verdict", "status"),
    [
        ([], "not-fixed", 1),
        (["--window=Backup.call"], "inconclusive", 2),
        (["--skip=libsample", "--trust-hammer", "--rival=gc"], "inconclusive", 2),
    ],
)
def test_the_window_moved_into_native_code(project, words, verdict, status):
    moved = framework("repro", "native_call", Backup=IN_NATIVE_CODE)

    run = compare(project, "sample:repro", moved, *words)

    assert (run.json["verdict"], run.status) == (verdict, status)
    assert "no such site" in reasons(run)
    assert ("new in the fixed build" in reasons(run)) == (status == 1)


def test_a_repro_that_collects_by_itself(project):
    eager = framework("repro", Backup={INVOKE: "Runtime.getRuntime().gc(); " + INVOKE})

    run = compare(project, eager, "sample:fixed")

    assert run.json["verdict"] == "fixed"
    assert "provoked unequally" in run.json["warnings"][0]


def test_a_repro_that_does_not_start(project):
    broken = framework("repro", Hooks={'loadLibrary("sample")': 'loadLibrary("gone")'})

    run = compare(project, broken, "sample:fixed")

    assert run.json["verdict"] == "inconclusive"
    assert "failed-to-start" in reasons(run)


def test_asking_about_a_window_that_the_repro_lacks(project):
    run = compare(project, "sample:repro", "sample:fixed", "--window=hook")

    assert run.json["verdict"] == "not-reproduced"
    assert "its windows start in Backup.call" in reasons(run)


def test_a_fault_that_only_the_hammer_finds(project):
    repro, fixed = (
        framework(name, "native_call", Backup=IN_NATIVE_CODE) for name in ("repro", "fixed")
    )

    load = ("--runs=6", "--calls=200", "--threads=1")
    run = compare(project, repro, fixed, "--skip=libsample", "--rival=gc", *load)

    counts = run.json["devices"][0]["hammer"]
    assert run.json["verdict"] == "fixed", run
    assert counts["repro_faults"] >= 4
    assert counts["fixed_faults"] == 0
    assert counts["fixed_fault_rate_at_most"] == pytest.approx(0.3930, abs=1e-4)
