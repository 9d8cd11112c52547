"""`soak` tells growth that levels off from a leak. test_conformance.py has the other leaks."""

import pytest

from tests.support.frameworks import patched

pytestmark = pytest.mark.lab

RUNS = [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(1, 10))]


def soak(project, name):
    run = project.arthook("check", patched(name), "--device=lab", "--scenario=soak", "--json")
    [result] = run.json["scenarios"]
    return result


@pytest.mark.parametrize("run", RUNS)
def test_a_ring_that_fills_up_is_no_leak(project, run):
    result = soak(project, "ok-trace-ring")

    assert result["outcome"] == "passed", result["text"]
    assert result["evidence"]["calls"] > 65_536


@pytest.mark.slow
@pytest.mark.parametrize("run", range(10))
def test_a_reference_that_leaks_on_each_throw(project, run):
    found = {each["method"]: each["outcome"] for each in soak(project, "throw-leak")["findings"]}

    assert found == {"objects of past throws are freed": "leaked", "many throws": "crashed"}
