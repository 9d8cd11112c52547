"""`soak` tells growth that levels off from a leak. test_conformance.py has the other leaks."""

import pytest

from tests.support.frameworks import framework, patched

pytestmark = pytest.mark.lab

RUNS = [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(1, 10))]


def soak(project, build):
    run = project.arthook("check", build, "--device=lab", "--scenario=soak", "--jobs=1", "--json")
    [result] = run.json["scenarios"]
    return result


@pytest.mark.parametrize("run", RUNS)
def test_a_ring_that_fills_up_is_no_leak(project, run):
    result = soak(project, patched("ok-trace-ring"))

    assert result["outcome"] == "passed", result["text"]
    assert result["evidence"]["calls"] > 65_536


@pytest.mark.slow
@pytest.mark.parametrize("run", range(10))
def test_a_reference_that_leaks_on_each_throw(project, run):
    result = soak(project, patched("throw-leak"))

    found = {each["method"]: each["outcome"] for each in result["findings"]}
    assert found == {"objects of past throws are freed": "leaked", "many throws": "crashed"}


@pytest.mark.slow
def test_a_leak_into_an_array_that_doubles(project):
    field, dispatch = "private final long handle;", "Listener current = listener;"
    edits = {
        field: f"{field} private static final StringBuilder LOG = new StringBuilder();",
        dispatch: f'{dispatch} LOG.append("a call; ");',
    }

    result = soak(project, framework("rooted", Hooked=edits))

    found = {each["method"]: each["outcome"] for each in result["findings"]}
    assert found.get("many calls") == "leaked", result["text"]
