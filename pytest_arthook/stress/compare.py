"""Gives two builds the same provocation on one device, and says whether the second is a fix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_arthook.builds.build import Build
from pytest_arthook.stress import confidence
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.hammer import Load, hammer, run_load
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.sweep import Sweep, sweep
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.verdict import Ruling, Verdict, judge_windows, worst

DEFAULT_RUNS = 10
UNEQUAL = (
    "the repro calls gc() in its own window, so the two builds were provoked unequally: "
    "the repro by itself, the fixed build by probes"
)


@dataclass
class Comparison:
    repro: Sweep
    fixed: Sweep
    rulings: list[Ruling] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Set where only the hammer could tell the builds apart.
    hammer: dict[str, float] | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(ruling.verdict for ruling in self.rulings)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "windows": [ruling.to_json() for ruling in self.rulings],
            "warnings": self.warnings,
            "hammer": self.hammer,
            "repro": self.repro.to_json(),
            "fixed": self.fixed.to_json(),
        }


def compare(
    repro: Target,
    fixed: Target,
    repro_build: Build,
    victims: Sequence[str],
    load: Load,
    *,
    only_window: str | None = None,
    runs: int = DEFAULT_RUNS,
) -> Comparison:
    pair = Comparison(sweep(repro, victims), sweep(fixed, victims))
    if any(window.self_provoked for window in pair.repro.windows):
        pair.warnings.append(UNEQUAL)
    pair.rulings = judge_windows(repro_build, pair.repro, pair.fixed, only_window)
    if not pair.repro.windows:
        pair.rulings.append(_without_windows(pair, repro, fixed, load, runs, only_window))
    elif not pair.rulings:
        methods = ", ".join(dict.fromkeys(window.method for window in pair.repro.windows))
        reason = f"the repro has no window there; its windows start in {methods}"
        pair.rulings.append(Ruling(Verdict.NOT_REPRODUCED, f"--window {only_window}", reason))
    elif only_window is None and pair.verdict is Verdict.FIXED and not pair.fixed.findings:
        # The repro has failed already; the fix must also outlast what probes cannot reach.
        hammer(fixed, load, pair.fixed)
    pair.rulings += _other_faults(pair.fixed)
    if only_window is None:
        pair.rulings += [
            Ruling(Verdict.INCONCLUSIVE, "the fixed build", doubt) for doubt in pair.fixed.doubts
        ]
    return pair


def _other_faults(fixed: Sweep) -> list[Ruling]:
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
    pair: Comparison, repro: Target, fixed: Target, load: Load, runs: int, only_window: str | None
) -> Ruling:
    if not any(each.effect.is_proof for each in pair.repro.path):
        finding = next(iter(pair.repro.findings), None)
        reason = f"it must start and run unprovoked, but: {pair.repro.outcome}: {pair.repro.detail}"
        return Ruling(Verdict.INCONCLUSIVE, "the repro", reason, finding)
    if only_window is not None or pair.rulings:
        return Ruling(Verdict.NOT_REPRODUCED, "the repro", "no probe made it fault")
    first = _first_fault(repro, load, pair.repro, runs)
    if first is None:
        reason = f"neither the probes nor {runs} runs of the hammer made it fault"
        unsure = pair.repro.doubts and not pair.repro.evidence.get("class_moves")
        verdict = Verdict.INCONCLUSIVE if unsure else Verdict.NOT_REPRODUCED
        return Ruling(verdict, "the repro", "; ".join([reason, *pair.repro.doubts]))
    return _by_hammer(pair, repro, fixed, load, runs, first[1], spent=first[0])


def _first_fault(target: Target, load: Load, swept: Sweep, runs: int) -> tuple[int, Finding] | None:
    """The number of the first run that faults, and its finding, which has had its control run."""
    for run in range(1, runs + 1):
        for finding in hammer(target, load, swept).findings:
            if finding.provoked:
                swept.doubts[:] = dict.fromkeys(swept.doubts)
                return run, finding
    swept.doubts[:] = dict.fromkeys(swept.doubts)
    return None


def _by_hammer(
    pair: Comparison,
    repro: Target,
    fixed: Target,
    load: Load,
    runs: int,
    finding: Finding,
    spent: int,
) -> Ruling:
    faults = 1 + _count_faults(repro, load, runs - spent)
    first = _first_fault(fixed, load, pair.fixed, runs)
    fixed_faults = 1 + _count_faults(fixed, load, runs - first[0]) if first else 0
    pair.hammer = {"runs": runs, "repro_faults": faults, "fixed_faults": fixed_faults}
    counts = f"the repro faulted in {faults} of {runs} runs and the fixed build in {fixed_faults}"
    if first:
        return Ruling(Verdict.NOT_FIXED, str(load), counts, first[1])
    chance = confidence.chance_of_no_difference(faults, runs)
    bound = confidence.highest_fault_rate(runs)
    pair.hammer.update(p_value=chance, fixed_fault_rate_at_most=bound)
    reason = (
        f"{counts} (p = {chance:.2g}); with {confidence.CONFIDENCE:.0%} confidence the fixed "
        f"build faults in at most {bound:.0%} of runs"
    )
    if chance > 1 - confidence.CONFIDENCE:
        reason += ". That could be chance: raise --runs or --calls"
        return Ruling(Verdict.INCONCLUSIVE, str(load), reason, finding)
    return Ruling(Verdict.FIXED, str(load), reason, finding)


def _count_faults(target: Target, load: Load, runs: int) -> int:
    return sum(run_load(target, load).ending.outcome.is_fault for _ in range(runs))
