"""Turns the sites that a cycle reached into the list of probes to arm, in the order of the code."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from pytest_arthook.builds.sites import Site
from pytest_arthook.core.errors import UsageError
from pytest_arthook.stress.sites import describe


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


Trace = Mapping[Step, Sequence[Site]]

# Later steps add only the sites that the earlier ones do not reach.
_STEPS_OF = {
    Stage.INSTALL: (Step.INSTALL,),
    Stage.CALL: (Step.CALL, Step.FIRST_CALL, Step.THROW),
    Stage.REMOVE: (Step.REMOVE,),
}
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
    # A process reaches the site only once, so this must be the first arming of its process.
    needs_fresh_process: bool = field(default=False, compare=False)

    @property
    def key(self) -> str:
        """What `arthook sweep --site` takes."""
        return f"{self.step.value}:{self.site.id}:{self.hit}"

    @property
    def occasion(self) -> str:
        return f"{_DURING[self.step]} the {self.victim} victim"

    def __str__(self) -> str:
        return f"{describe(self.site)}; hit {self.hit}, {self.occasion}"

    @classmethod
    def parse(cls, key: str, victim: str, sites: Mapping[int, Site]) -> "Arming":
        try:
            step, site, hit = key.strip().split(":")
            if int(hit) < 1:
                raise ValueError(hit)
            return cls(victim, Step(step), sites[int(site)], int(hit))
        except (ValueError, KeyError):
            raise UsageError(
                f"{key!r} is no site of this build; copy STEP:ID:HIT from a finding's replay line"
            ) from None


def plan(victim: str, stage: Stage, first_round: Trace, second_round: Trace) -> list[Arming]:
    """Every site that either round reached, each where it comes on the path."""
    path: list[Arming] = []
    for trace, once_only in ((second_round, False), (first_round, True)):
        for step in _STEPS_OF[stage]:
            _merge(path, list(_hits(victim, step, trace[step], once_only)))
    if stage is Stage.CALL:
        path += _warm_path(victim, first_round, second_round)
    return path


def _warm_path(victim: str, first_round: Trace, second_round: Trace) -> list[Arming]:
    """All of its sites, if it differs at all: it may share them and only leave out the guard."""
    for trace, once_only in ((second_round, False), (first_round, True)):
        if trace[Step.WARM_CALL] != trace[Step.CALL]:
            return list(_hits(victim, Step.WARM_CALL, trace[Step.WARM_CALL], once_only))
    return []


def _hits(victim: str, step: Step, sites: Sequence[Site], once_only: bool) -> Iterator[Arming]:
    """The first two hits of each site and its last: a loop's other rounds are like the second."""
    totals = Counter(sites)
    seen: Counter[Site] = Counter()
    for site in sites:
        seen[site] += 1
        if seen[site] in (1, 2, totals[site]):
            yield Arming(victim, step, site, seen[site], once_only)


def _merge(path: list[Arming], other: Sequence[Arming]) -> None:
    """Inserts the sites that `path` lacks, each after the known site that came before it."""
    known = {arming.site for arming in path}
    cursor = 0
    for arming in other:
        if arming.site not in known:
            path.insert(cursor, arming)
            cursor += 1
            continue
        ahead = (at for at in range(cursor, len(path)) if path[at].site == arming.site)
        cursor = next(ahead, cursor - 1) + 1
