"""pytest, the command and the function give one verdict on the same results."""

import json

import pytest

import pytest_arthook
from tests.support.frameworks import framework

EXITS_EARLY = {"current.before(receiver, arguments);": "Runtime.getRuntime().halt(0);"}
GONE = {"scenario": "stack-traces", "signature": "hung", "method": "stack-traces"}
STARVES = {"scenario": "gc-starvation", "signature": "out-of-memory", "method": "gc-starvation"}
CASES = {
    "a pass": (lambda: "sample:rooted", "stack-traces", None, 0, "passed"),
    "a finding": (lambda: "sample:fixed", "gc-starvation", None, 1, "finding"),
    "a known one": (lambda: "sample:fixed", "gc-starvation", STARVES, 0, "expected"),
    "a vanished one": (lambda: "sample:rooted", "stack-traces", GONE, 1, "finding"),
    "a doubt": (lambda: framework("rooted", Hooked=EXITS_EARLY), "shapes", None, 2, "inconclusive"),
    "only skips": (lambda: "sample:rooted", "hot-calls", None, 2, "skipped"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_verdict(project, case):
    build, scenario, entry, answer, grade = CASES[case]
    known = entry and project.write("known.json", json.dumps({"version": 1, "findings": [entry]}))
    words = ["--device=lab", f"--arthook-scenario={scenario}"]
    words += [f"--arthook-known={known}"] if known else []

    suite = project.pytest("--pyargs", "pytest_arthook.suite", f"--build={build()}", *words)
    command = project.arthook("check", build(), "--json", *words)
    report = pytest_arthook.check(
        build(), devices=["lab"], scenarios=[scenario], known=known, results=project.path
    )

    assert (command.status, report.answer, suite.status) == (answer, answer, min(answer, 1))
    [one], [other], [record] = suite.results.values(), command.json["scenarios"], report.records
    assert one["grade"] == other["grade"] == record.grade.value == grade
    assert (one["outcome"], one["status"]) == (other["outcome"], other["status"])
    if grade == "skipped":
        assert all("every scenario of a build was skipped" in x.output for x in (suite, command))
