"""Gives two builds the same provocation on one device, and says whether the second is a fix."""

from dataclasses import dataclass, replace
from functools import partial

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.comparison import confidence
from pytest_arthook.comparison.rulings import rule_on_windows
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import judge
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival
from pytest_arthook.results.verdicts import Comparison, HammerCounts, Ruling, Verdict, worst
from pytest_arthook.scenarios.hammer import Load, hammer, hammer_each, run_load
from pytest_arthook.scenarios.sweep import sweep

DEFAULT_RUNS = 10
UNEQUAL = (
    "the repro calls gc() in its own window, so the two builds were provoked unequally: "
    "the repro by itself, the fixed build by probes"
)


@dataclass(frozen=True)
class CompareRequest:
    scope: SweepScope
    load: Load
    only_window: str | None = None
    # Launches of the hammer, where no probe finds a fault.
    runs: int = DEFAULT_RUNS


@dataclass(frozen=True)
class _Side:
    target: Target
    result: Result


def compare_pair(repro: Target, fixed: Target, asked: CompareRequest) -> tuple[Result, Result]:
    """The result of each. The fixed build's has the comparison."""
    # Else a site that is asked about could be passed over in a window that is not.
    is_exhaustive = asked.scope.exhaustive or asked.only_window is not None
    scopes = (repro, asked.scope), (fixed, replace(asked.scope, exhaustive=is_exhaustive))
    swept = repro.spread([(target, partial(sweep, scope=scope)) for target, scope in scopes])
    old, new = map(_Side, (repro, fixed), swept)
    is_unequal = any(window.self_provoked for window in old.result.windows)
    sites, counts = repro.build.sites_of(Probes.GC) if repro.build and is_unequal else [], None
    rulings = rule_on_windows(sites, old.result, new.result, asked.only_window)
    if not old.result.windows:
        ruling, counts = _without_windows(old, new, asked, has_rulings=bool(rulings))
        rulings.append(ruling)
    elif not rulings:
        methods = ", ".join(dict.fromkeys(window.method for window in old.result.windows))
        reason = f"the repro has no window there; its windows start in {methods}"
        rulings.append(Ruling(Verdict.NOT_REPRODUCED, f"--window {asked.only_window}", reason))
    elif asked.only_window is None and not new.result.findings and _all_fixed(rulings):
        # The repro has failed already; the fix must also outlast what probes cannot reach.
        hammer_each(fixed, asked.load, new.result)
    rulings += other_faults(new.result)
    if asked.only_window is None or new.result.trouble:
        rulings += [Ruling(Verdict.INCONCLUSIVE, "the fixed build", x) for x in new.result.doubts]
    new.result.comparison = Comparison(tuple(rulings), (UNEQUAL,) if is_unequal else (), counts)
    return old.result, new.result


def _all_fixed(rulings: list[Ruling]) -> bool:
    return worst(each.verdict for each in rulings) is Verdict.FIXED


def other_faults(fixed: Result) -> list[Ruling]:
    """A fault outside every window, such as a leaked guard, spoils any fix."""
    return [
        Ruling(
            Verdict.INCONCLUSIVE
            if finding.ending.outcome is Outcome.FAILED_TO_START
            else Verdict.NOT_FIXED,
            "the fixed build",
            finding.summary,
            finding,
        )
        for finding in fixed.findings
        if finding.window is None
    ]


def _without_windows(
    old: _Side, new: _Side, asked: CompareRequest, *, has_rulings: bool
) -> tuple[Ruling, HammerCounts | None]:
    repro = old.result
    if not any(each.effect.is_proof for each in repro.path or ()):
        finding, seen = next(iter(repro.findings), None), judge(repro)
        reason = f"it must start and run unprovoked, but: {seen.outcome}: {seen.detail}"
        return Ruling(Verdict.INCONCLUSIVE, "the repro", reason, finding), None
    if asked.only_window is not None or has_rulings or Rival.GC not in asked.scope.rivals:
        return Ruling(Verdict.NOT_REPRODUCED, "the repro", "no probe made it fault"), None
    if first := _first_fault(old, asked):
        return _by_hammer(old, new, asked, first)
    reason = f"neither the probes nor {asked.runs} runs of the hammer made it fault"
    unsure = repro.doubts and not repro.evidence.get("class_moves")
    verdict = Verdict.INCONCLUSIVE if unsure else Verdict.NOT_REPRODUCED
    return Ruling(verdict, "the repro", "; ".join([reason, *repro.doubts])), None


def _first_fault(side: _Side, asked: CompareRequest) -> tuple[int, Finding] | None:
    """How many launches it took to fault, and the finding, which has had its control."""
    for spent in range(1, asked.runs + 1):
        for finding in hammer(side.target, asked.load, side.result).findings:
            if finding.provoked:
                return spent, finding
    return None


def _by_hammer(
    old: _Side, new: _Side, asked: CompareRequest, first: tuple[int, Finding]
) -> tuple[Ruling, HammerCounts]:
    def count_faults(side: _Side, spent: int) -> int:
        rest = (run_load(side.target, asked.load) for _ in range(asked.runs - spent))
        return 1 + sum(each.ending.outcome.is_fault for each in rest)

    runs, subject, faults = asked.runs, str(asked.load), count_faults(old, first[0])
    left = _first_fault(new, asked)
    counts = HammerCounts(runs, faults, count_faults(new, left[0]) if left else 0)
    said = (
        f"the repro faulted in {faults} of {runs} runs and the fixed build in {counts.fixed_faults}"
    )
    if left:
        return Ruling(Verdict.NOT_FIXED, subject, said, left[1]), counts
    chance = confidence.chance_of_no_difference(faults, runs)
    bound = confidence.highest_fault_rate(runs)
    counts = replace(counts, p_value=chance, fixed_fault_rate_at_most=bound)
    reason = (
        f"{said} (p = {chance:.2g}); with {confidence.CONFIDENCE:.0%} confidence the fixed "
        f"build faults in at most {bound:.0%} of runs"
    )
    if chance > 1 - confidence.CONFIDENCE:
        reason += ". That could be chance: raise --runs or --calls"
        return Ruling(Verdict.INCONCLUSIVE, subject, reason, first[1]), counts
    return Ruling(Verdict.FIXED, subject, reason, first[1]), counts
