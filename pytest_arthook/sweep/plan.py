"""Turns the sites that a cycle reached into the probes to arm, in the order of the code."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pytest_arthook.builds.site import Site
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.armings import Arming, Stage, Step

Trace = Mapping[Step, Sequence[Site]]

_STEPS_OF = {
    Stage.INSTALL: (Step.INSTALL,),
    Stage.CALL: (Step.CALL, Step.FIRST_CALL, Step.THROW, Step.WARM_CALL),
    Stage.REMOVE: (Step.REMOVE,),
}


def plan(
    victim: str, stage: Stage, first_round: Trace, later_round: Trace, *, every_step: bool = True
) -> list[Arming]:
    """Each site of each step, as two calls can share every site and differ in their guard.

    Without `every_step`, a call that takes the very path of the ordinary one is left to that.
    """
    path: list[Arming] = []
    for step in _STEPS_OF[stage]:
        if every_step or step is _STEPS_OF[stage][0] or later_round[step] != later_round[Step.CALL]:
            _merge(path, list(_hits(victim, step, later_round[step], is_first=False)))
    for step in _STEPS_OF[stage]:
        _merge(path, _of_the_first_hook(victim, step, first_round[step], later_round[step]))
    return path


def parse_arming(key: str, victim: str, sites: Mapping[int, Site]) -> Arming:
    try:
        step, site, hit = key.strip().split(":")
        if int(hit) < 1:
            raise ValueError(hit)
        return Arming(victim, Step(step), sites[int(site)], int(hit))
    except (ValueError, KeyError):
        raise UsageError(
            f"{key!r} is no site of this build; copy STEP:ID:HIT from a finding's replay line"
        ) from None


def _of_the_first_hook(
    victim: str, step: Step, first: Sequence[Site], later: Sequence[Site]
) -> list[Arming]:
    """Each costs a process, so a first hook that only adds to the path is armed at what it adds."""
    armings = list(_hits(victim, step, first, is_first=True))
    if first == later:
        return []
    rest, shared = iter(first), set(later)
    if all(site in rest for site in later):
        return [each for each in armings if each.site not in shared]
    return armings


def _hits(victim: str, step: Step, sites: Sequence[Site], *, is_first: bool) -> Iterator[Arming]:
    """The first two hits of each site and its last: a loop's other rounds are like the second."""
    totals = Counter(sites)
    seen: Counter[Site] = Counter()
    for site in sites:
        seen[site] += 1
        if seen[site] in (1, 2, totals[site]):
            yield Arming(victim, step, site, seen[site], is_first)


def _merge(path: list[Arming], other: Sequence[Arming]) -> None:
    """Puts each arming after those at the same hit of its site, or else after the one before it."""
    cursor = 0
    for arming in other:
        same = [at for at, each in enumerate(path) if each.spot == arming.spot]
        at = same[-1] + 1 if same else cursor
        path.insert(at, arming)
        cursor = at + 1
