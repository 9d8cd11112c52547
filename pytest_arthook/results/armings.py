"""One probe of a sweep: where it is armed, and what came of it."""

from dataclasses import dataclass
from enum import Enum

from pytest_arthook.builds.site import Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.places import describe


class Stage(str, Enum):
    INSTALL = "install"
    CALL = "call"
    REMOVE = "remove"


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
class Arming:
    """One GC, at the nth hit of a site in one step."""

    victim: str
    step: Step
    site: Site
    hit: int
    # It is for a process's first hook, so it must be the first arming of its process.
    needs_fresh_process: bool = False

    @property
    def key(self) -> str:
        """What `arthook sweep --site` takes."""
        return f"{self.step.value}:{self.site.id}:{self.hit}"

    @property
    def place(self) -> tuple[str, Stage, Site]:
        """The same for the armings of which one fault is enough."""
        return self.victim, self.step.stage, self.site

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
    FAULT = "fault"
    UNMOVED = "unmoved"
    NOT_REACHED = "not-reached"
    GC_STUCK = "gc-stuck"
    NOT_RUN = "not-run"

    @property
    def is_proof(self) -> bool:
        """The site is safe: the build survived a move there, or its guard prevented one."""
        return self in (Effect.MOVED, Effect.REFUSED)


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
