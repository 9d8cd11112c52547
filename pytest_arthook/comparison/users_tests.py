"""Says whether one of a user's tests shows that the second of two builds is a fix."""

from collections.abc import Callable
from itertools import chain, repeat

from pytest_arthook.comparison.findings import compare_findings
from pytest_arthook.comparison.pair import other_faults
from pytest_arthook.comparison.rulings import rule_on_windows
from pytest_arthook.results.result import Result
from pytest_arthook.results.verdicts import Comparison, Ruling, Verdict


def compare_test(
    before: Result,
    after: Result,
    again: tuple[Callable[[], Result], Callable[[], Result]],
    most_runs: int,
) -> tuple[Result, Result]:
    """A failure with no window may be chance, so `again` runs the test once more on each build."""
    if not before.windows:
        repro, fixed = map(_starting_with, (before, after), again)
        return compare_findings(repro, fixed, most_runs, is_chancy=True)
    rulings = [*rule_on_windows([], before, after, None), *other_faults(after)]
    rulings += (Ruling(Verdict.INCONCLUSIVE, "the fixed build", each) for each in after.doubts)
    after.comparison = Comparison(tuple(rulings))
    return before, after


def _starting_with(first: Result, again: Callable[[], Result]) -> Callable[[], Result]:
    return chain([first], (run() for run in repeat(again))).__next__
