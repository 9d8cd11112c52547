"""What a scenario saw of one build on one device. The judge says what that comes to."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from pytest_arthook.results.art_names import ArtName
from pytest_arthook.results.coverage import Coverage
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Allocation, PauseResult, Section
from pytest_arthook.results.places import is_ours
from pytest_arthook.results.rivals import Rival
from pytest_arthook.results.verdicts import Comparison
from pytest_arthook.results.windows import Window

MOVING_GC = "moving-gc"
INTERLEAVINGS = "interleavings"
# The `method` of a finding of the hammer.
HAMMER = "hammer"


@dataclass
class Scope:
    """What a result looked at. A known finding can vanish only from there."""

    swept: set[Section] = field(default_factory=set)
    is_narrowed: bool = False
    # Cases that were skipped, and the hammer where it says nothing.
    left_out: set[str] = field(default_factory=set)


@dataclass
class Result:
    scenario: str
    findings: list[Finding] = field(default_factory=list)
    # Reasons why the absence of findings proves too little. With any, it is never a pass.
    doubts: list[str] = field(default_factory=list)
    skip_reason: str | None = None
    # Trouble outside the build, which one of the doubts describes: `error` or `device-lost`.
    trouble: Outcome | None = None
    notes: list[str] = field(default_factory=list)
    # Figures that show the stress was real. With none, it is never a pass.
    evidence: dict[str, int | str] = field(default_factory=dict)
    collector: str | None = None
    processes: int = 0
    scope: Scope = field(default_factory=Scope)
    # Of a sweep: each probe, in the order of the code.
    path: list[PauseResult] | None = None
    allocations: list[Allocation] = field(default_factory=list)
    coverage: Coverage | None = None
    # Of a user's main: what it printed.
    output: str | None = None
    # Of a forecast: what the build wants of one ART.
    art_names: list[ArtName] | None = None
    # Of the fixed build of a pair.
    comparison: Comparison | None = None
    # The endings behind the doubts, whose logs are saved too.
    unanswered: list[Ending] = field(default_factory=list)
    # Saved already, such as a screenshot.
    files: list[Path] = field(default_factory=list)

    @classmethod
    def of_trouble(cls, scenario: str, text: str, trouble: Outcome = Outcome.ERROR) -> "Result":
        return cls(scenario, doubts=[text], trouble=trouble)

    def add(self, finding: Finding) -> None:
        """Files an ending under what it says of the build, which may be nothing."""
        ending = finding.ending
        if ending.outcome.is_fault:
            self.findings.append(finding)
        elif ending.outcome is Outcome.SKIPPED:
            self.skip_reason = ending.detail
        elif ending.outcome is not Outcome.PASSED:
            if ending.outcome is not Outcome.INCONCLUSIVE:
                self.trouble = ending.outcome
            self.doubt(ending.detail, ending)

    def doubt(self, text: str, *endings: Ending) -> None:
        if text not in self.doubts:
            self.doubts.append(text)
            self.unanswered += endings

    @property
    def windows(self) -> list[Window]:
        return [finding.window for finding in self.findings if finding.window]

    @property
    def sites_reached(self) -> int:
        sites = {each.pause.site for each in self.path or ()}
        return sum(not (is_ours(each) or each.is_users) for each in sites)


class CutShort(KeyboardInterrupt):
    """Ctrl-C, with what had been seen by then."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def scenario_of(rivals: Collection[Rival]) -> str:
    return MOVING_GC if any(each.collects for each in rivals) else INTERLEAVINGS
