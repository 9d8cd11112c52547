"""One probe of a sweep: where it is armed, and what came of it."""

from dataclasses import dataclass, field
from enum import Enum

from pytest_arthook.builds.site import Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.places import describe
from pytest_arthook.results.rivals import Rival, Stage


class Step(str, Enum):
    """The steps of Cycle.java, in its order."""

    INSTALL = "install"
    FIRST_CALL = "first-call"
    CALL = "call"
    THROW = "throw"
    WARM_CALL = "warm-call"
    REMOVE = "remove"

    @property
    def stage(self) -> Stage:
        return {Step.INSTALL: Stage.INSTALL, Step.REMOVE: Stage.REMOVE}.get(self, Stage.CALL)


_DURING = {
    Step.INSTALL: "while installing a hook on",
    Step.FIRST_CALL: "in the first hooked call of",
    Step.CALL: "in a hooked call of",
    Step.THROW: "in a throwing call of",
    Step.WARM_CALL: "in a later hooked call of",
    Step.REMOVE: "while removing the hook from",
}


@dataclass(frozen=True)
class Onward:
    """So many Java sites after a hit of another site. Hit 0 is the step's start."""

    site: int
    hit: int
    sites: int


@dataclass(frozen=True)
class Arming:
    """One rival, at the nth hit of a site in one step."""

    victim: str
    step: Step
    site: Site
    hit: int
    rival: Rival = Rival.GC
    # It is for a process's first hook, so it must be the first arming of its process.
    needs_fresh_process: bool = False
    # How to find a site in code that the framework makes anew for each hook.
    onward: Onward | None = field(default=None, compare=False)
    # Of a native site: the last Java site before it, by which another build's is matched.
    entered_from: Site | None = field(default=None, compare=False)
    # A native site that one hook reached and the one before did not.
    is_sporadic: bool = field(default=False, compare=False)

    @property
    def key(self) -> str:
        """What `arthook sweep --site` takes."""
        if onward := self.onward:
            return f"{self.step.value}:{onward.site}:{onward.hit}+{onward.sites}"
        return f"{self.step.value}:{self.site.name}:{self.hit}"

    @property
    def place(self) -> tuple[str, Stage, Rival, Site]:
        """The same for the armings of which one fault is enough."""
        return self.victim, self.step.stage, self.rival, self.site

    @property
    def spot(self) -> tuple[int, int]:
        """The same for one point of the path in any step."""
        return self.site.id, self.hit

    @property
    def occasion(self) -> str:
        return f"{_DURING[self.step]} the {self.victim} victim"

    def __str__(self) -> str:
        return f"{describe(self.site)}; hit {self.hit}, {self.occasion}"


class Effect(str, Enum):
    MOVED = "moved"
    REFUSED = "refused"
    SURVIVED = "survived"
    BLOCKED = "blocked"
    FAULT = "fault"
    PASSED_OVER = "passed-over"
    UNMOVED = "unmoved"
    NOT_REACHED = "not-reached"
    GC_STUCK = "gc-stuck"
    NOT_RUN = "not-run"

    @property
    def is_proof(self) -> bool:
        """The site is safe: the build survived the rival there, or kept it from acting."""
        return self in (Effect.MOVED, Effect.REFUSED, Effect.SURVIVED, Effect.BLOCKED)

    @property
    def is_in_window(self) -> bool:
        return self in (Effect.FAULT, Effect.PASSED_OVER)

    @property
    def is_telling(self) -> bool:
        """It shows where a window is or is not. A blocked site can lie in the midst of one."""
        return self.is_in_window or (self.is_proof and self is not Effect.BLOCKED)


@dataclass(frozen=True)
class Probed:
    arming: Arming
    effect: Effect
    ending: Ending | None = None


@dataclass(frozen=True)
class Allocation:
    """What one hooked call allocates at one site."""

    victim: str
    site: Site
    count: int
