"""One pause of a sweep: where it is wanted, and what came of it."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pytest_arthook.builds.site import Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.places import describe
from pytest_arthook.results.rivals import Action, Rival, Stage
from pytest_arthook.results.workloads import Step, Workload


class Spot(NamedTuple):
    """The nth hit of a site in a step."""

    site: Site
    hit: int
    # The hits of the framework's own threads are counted apart, or one could take the step's pause.
    is_elsewhere: bool = False

    @property
    def first(self) -> "Spot":
        return Spot(self.site, 1, self.is_elsewhere)


class Section(NamedTuple):
    """The part of a sweep within which windows lie."""

    workload: str
    stage: Stage
    rival: Rival


@dataclass(frozen=True, eq=False)
class Line:
    """One step against one action. Its pauses lie along the step's path."""

    workload: Workload
    step: Step
    action: Action
    # It is about the first round of a process, which can take another path.
    is_first_round: bool = False

    @property
    def section(self) -> Section:
        return Section(self.workload.name, self.step.stage, self.action.rival)

    @property
    def needs_young_process(self) -> bool:
        return self.is_first_round or self.action is Action.HOOK_MANY

    @property
    def occasion(self) -> str:
        return f"{self.step.during} {self.workload.title}"


@dataclass(frozen=True, eq=False)
class Pause:
    """Each is made once, so it is its own identity."""

    line: Line
    site: Site
    hit: int
    # Some rounds of the survey did not come to it.
    is_rare: bool = False
    # The same site in other copies of its code, where each hook gets a copy.
    twins: tuple[Site, ...] = ()
    # Of machine code: the last Java site before it, by which another build's is matched.
    entered_from: Site | None = field(default=None, repr=False)
    # A thread of the framework's own came to it.
    is_elsewhere: bool = False

    @property
    def spot(self) -> Spot:
        return Spot(self.site, self.hit, self.is_elsewhere)

    @property
    def key(self) -> str:
        """What `arthook sweep --site` takes."""
        return f"{self.line.step.name}:{self.site.name}:{self.hit}@{self.site.mark}"

    def __str__(self) -> str:
        return f"{describe(self.site)}; hit {self.hit}, {self.line.occasion}"


class Effect(str, Enum):
    MOVED = "moved"
    REFUSED = "refused"
    OVERLAPPED = "overlapped"
    SURVIVED = "survived"
    BLOCKED = "blocked"
    FAULT = "fault"
    PASSED_OVER = "passed-over"
    UNMOVED = "unmoved"
    NOT_OVERLAPPED = "not-overlapped"
    GUARD_HELD = "guard-held"
    STILL_WAITING = "still-waiting"
    NOT_REACHED = "not-reached"
    GC_STUCK = "gc-stuck"
    NOT_RUN = "not-run"

    @property
    def is_proof(self) -> bool:
        """The site is safe: the build survived the rival there, or kept it from acting."""
        return self in _PROOFS

    @property
    def is_in_window(self) -> bool:
        return self in _IN_WINDOW

    @property
    def is_telling(self) -> bool:
        """It shows where a window is or is not. A blocked site can lie in the midst of one."""
        return self in _TELLING


_PROOFS = (Effect.MOVED, Effect.REFUSED, Effect.OVERLAPPED, Effect.SURVIVED, Effect.BLOCKED)
_IN_WINDOW = (Effect.FAULT, Effect.PASSED_OVER)
_TELLING = (*_PROOFS[:-1], *_IN_WINDOW)


@dataclass(frozen=True)
class PauseResult:
    pause: Pause
    effect: Effect
    ending: Ending | None = None


@dataclass(frozen=True)
class Allocation:
    """What one hooked call allocates at one site."""

    victim: str
    site: Site
    count: int
