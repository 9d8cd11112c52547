"""What a comparison says of a fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from pytest_arthook.results.findings import Finding


class Verdict(str, Enum):
    """From best to worst."""

    FIXED = "fixed"
    NOT_REPRODUCED = "not-reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_FIXED = "not-fixed"

    def __str__(self) -> str:
        return self.value


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.NOT_REPRODUCED)


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    subject: str
    reason: str
    # The fixed build's fault if it has one, else the repro's.
    finding: Finding | None = None


@dataclass(frozen=True)
class HammerCounts:
    """For two builds that only the hammer could tell apart."""

    runs: int
    repro_faults: int
    fixed_faults: int
    p_value: float | None = None
    fixed_fault_rate_at_most: float | None = None


@dataclass(frozen=True)
class Comparison:
    rulings: tuple[Ruling, ...]
    warnings: tuple[str, ...] = ()
    hammer: HammerCounts | None = None
    # Other scenarios were compared too, so it is no fault of this one to have had nothing to fix.
    is_one_of_several: bool = False

    @property
    def verdict(self) -> Verdict:
        return worst(ruling.verdict for ruling in self.rulings)
