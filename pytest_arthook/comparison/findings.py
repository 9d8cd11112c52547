"""Rules on a pair of builds by the findings of a scenario that has no windows."""

from collections import Counter
from collections.abc import Callable, Sequence

from pytest_arthook.comparison import confidence
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import judge
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.results.verdicts import Comparison, Ruling, Verdict


def compare_findings(
    repro: Callable[[], Result], fixed: Callable[[], Result], most_runs: int, *, is_chancy: bool
) -> tuple[Result, Result]:
    """Runs both again while a finding that seems fixed could have been missed by chance."""
    before, after = [repro()], [fixed()]
    while len(before) < most_runs and _could_be_chance(before, after, is_chancy):
        before.append(repro())
        after.append(fixed())
    shown = max(after, key=lambda each: (len(each.findings), len(each.doubts)))
    shown.comparison = Comparison(tuple(rule_on_findings(before, after, is_chancy=is_chancy)))
    return before[0], shown


def rule_on_findings(
    before: Sequence[Result], after: Sequence[Result], *, is_chancy: bool
) -> list[Ruling]:
    """A finding is matched by its case, so one that only changed its form is not fixed."""
    old, new, counts = _by_case(before), _by_case(after), _counts(before)
    rulings = [
        Ruling(Verdict.NOT_FIXED, each.provocation, f"{_age(case in old)}: {each.summary}", each)
        for case, each in new.items()
    ]
    for case, each in old.items():
        if case not in new:
            verdict, reason = _gone(case, after, counts[case] if is_chancy else None)
            rulings.append(Ruling(verdict, each.provocation, f"{reason}: {each.summary}", each))
    for name, results in (("the repro", [] if old else before), ("the fixed build", after)):
        doubts = dict.fromkeys(doubt for each in results for doubt in each.doubts)
        rulings += (Ruling(Verdict.INCONCLUSIVE, name, doubt) for doubt in doubts)
    unchanged = f"neither build has a finding; the fixed one: {judge(after[0]).outcome}"
    return rulings or [Ruling(Verdict.NOT_REPRODUCED, before[0].scenario, unchanged)]


def _age(was_there: bool) -> str:
    return "left" if was_there else "new in the fixed build"


def _gone(case: str, after: Sequence[Result], repro_faults: int | None) -> tuple[Verdict, str]:
    if any(x.doubts or x.skip_reason is not None or case in x.scope.left_out for x in after):
        return Verdict.INCONCLUSIVE, "the fixed build was not put through it"
    if repro_faults is None:
        return Verdict.FIXED, "gone"
    counted = f"in {repro_faults} of {len(after)} runs of the repro and in none of the fixed build"
    if _is_telling(repro_faults, len(after)):
        return Verdict.FIXED, f"gone; it was {counted}"
    return Verdict.INCONCLUSIVE, f"it was {counted}, which could be chance; raise --runs"


def _could_be_chance(before: Sequence[Result], after: Sequence[Result], is_chancy: bool) -> bool:
    if not is_chancy or any(each.doubts for each in after):
        return False
    gone = [faults for case, faults in _counts(before).items() if case not in _by_case(after)]
    return not all(_is_telling(faults, len(before)) for faults in gone)


def _is_telling(faults: int, runs: int) -> bool:
    return confidence.chance_of_no_difference(faults, runs) <= 1 - confidence.CONFIDENCE


def _counts(results: Sequence[Result]) -> Counter[str]:
    return Counter(case for each in results for case in _by_case([each]))


def _by_case(results: Sequence[Result]) -> dict[str, Finding]:
    """A build that does not start has shown nothing of the scenario; its result has a doubt."""
    findings = (finding for each in reversed(results) for finding in each.findings)
    return {x.method: x for x in findings if x.ending.outcome is not Outcome.FAILED_TO_START}
