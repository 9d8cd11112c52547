"""Rulings on scenarios that have no windows, and the search through a series of builds."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook import Finding, Result, Verdict
from pytest_arthook.comparison.findings import compare_findings
from pytest_arthook.comparison.series import find_boundary
from tests.support.made_up import crash, seeded


def runs(*pictures):
    """A result for each: a letter is a case with a finding, `?` a doubt. The last one repeats."""
    left = list(pictures)

    def run():
        marks = left.pop(0) if len(left) > 1 else left[0]
        findings = [Finding(crash(), case, case) for case in marks if case != "?"]
        return Result("s", findings, ["unsure"] * ("?" in marks), evidence={"ran": 1})

    return run


@pytest.mark.parametrize(
    ("repro", "fixed", "verdict", "said"),
    [
        (["a"], [""], Verdict.FIXED, "in 3 of 3 runs of the repro"),
        (["a", ""], [""], Verdict.INCONCLUSIVE, "in 1 of 10 runs"),
        (["a"], ["", "", "a"], Verdict.NOT_FIXED, "left: "),
        (["a"], ["b"], Verdict.NOT_FIXED, "new in the fixed build"),
        (["ab"], ["b"], Verdict.NOT_FIXED, "gone"),
        (["a"], ["?"], Verdict.INCONCLUSIVE, "not put through it"),
        ([""], [""], Verdict.NOT_REPRODUCED, "neither build"),
        (["?"], [""], Verdict.INCONCLUSIVE, "unsure"),
    ],
)
def test_a_finding_is_fixed_only_beyond_chance(repro, fixed, verdict, said):
    _, after = compare_findings(runs(*repro), runs(*fixed), 10, is_chancy=True)

    assert after.comparison.verdict is verdict
    assert any(said in each.reason for each in after.comparison.rulings)


@seeded
@given(st.integers(1, 20), st.integers(0, 20), st.sets(st.integers(1, 40)))
def test_the_change_lies_in_the_build_found_or_in_one_that_is_named(alike, changed, silent):
    states = ["old"] * alike + ["new"] * changed
    asked = []

    def state_of(at):
        asked.append(at)
        return None if at in silent else states[at]

    found = find_boundary(len(states), state_of)

    assert set(found.unanswered) <= silent
    assert len(set(asked)) == len(asked) <= len(silent) + math.log2(len(states)) + 3
    if changed:
        assert alike in (found.first_changed, *found.unanswered)
    else:
        assert found.first_changed is None
