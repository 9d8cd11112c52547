"""Turns the sites that each victim's cycles reached into probes, in the order of the code."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Arming, Onward, Step
from pytest_arthook.results.rivals import Rival, Stage

Trace = Mapping[Step, Sequence[Site]]

# The first of each is its ordinary step.
_STEPS_OF = {
    Stage.INSTALL: (Step.INSTALL,),
    Stage.CALL: (Step.CALL, Step.FIRST_CALL, Step.THROW, Step.WARM_CALL),
    Stage.REMOVE: (Step.REMOVE,),
}


@dataclass(frozen=True)
class Rounds:
    """Three hooks on one kind of victim. The first has no native sites."""

    first: Trace
    second: Trace
    last: Trace


def plan(
    victims: Mapping[str, Rounds], stages: Sequence[Stage], rivals: Sequence[Rival]
) -> list[Arming]:
    """Arms every path once, whichever victims and steps take it, and some again for the GC."""
    armings: list[Arming] = []
    for rival in rivals:
        taken: dict[Stage, list[list[Site]]] = {stage: [] for stage in stages}
        for number, (victim, rounds) in enumerate(victims.items()):
            for stage in (each for each in stages if each in rival.stages):
                lines = _lines(
                    Planning(victim, rival, rounds), stage, taken[stage], is_first=number == 0
                )
                armings += _merged(lines)
    return armings


@dataclass(frozen=True)
class Planning:
    victim: str
    rival: Rival
    rounds: Rounds

    def sites(self, trace: Trace, step: Step) -> list[Site]:
        return [site for site in trace[step] if not (self.rival is Rival.GC and site.is_access)]

    def of_later_hooks(self, step: Step) -> list[Arming]:
        sites, before = self.sites(self.rounds.last, step), Counter(self.rounds.second[step])
        onwards = _made_anew(_in_java(self.rounds.second[step]), _in_java(sites))
        return [
            replace(
                each,
                onward=onwards.get(each.spot),
                is_sporadic=each.site.is_native and before[each.site] < each.hit,
            )
            for each in self._hits(step, sites, is_fresh=False)
        ]

    def of_the_first_hook(self, step: Step) -> list[Arming]:
        """Each costs a process, so a hook that only adds to the path is armed at what it adds."""
        first, second, last = (
            _in_java(trace[step])
            for trace in (self.rounds.first, self.rounds.second, self.rounds.last)
        )
        anew = (
            {site.class_name for site in set(last) - set(second)}
            if _made_anew(second, last)
            else ()
        )
        shared = set(second) & set(last)
        first = [site for site in first if site in shared or site.class_name not in anew]
        armings, rest = list(self._hits(step, first, is_fresh=True)), iter(first)
        if all(site in rest for site in last if site in shared or not anew):
            return [each for each in armings if each.site not in last]
        return armings

    def _hits(self, step: Step, sites: Sequence[Site], *, is_fresh: bool) -> Iterator[Arming]:
        """Each site's first two hits and its last: a loop's other rounds are like the second."""
        totals, seen, entry = Counter(sites), Counter[Site](), None
        for site in sites:
            seen[site] += 1
            if seen[site] in (1, 2, totals[site]):
                own = Arming(self.victim, step, site, seen[site], self.rival, is_fresh)
                yield replace(own, entered_from=entry) if site.is_native else own
            entry = entry if site.is_native or site.is_access else site


def _lines(
    planning: Planning, stage: Stage, taken: list[list[Site]], *, is_first: bool
) -> Iterator[list[Arming]]:
    is_gc, steps = planning.rival is Rival.GC, _STEPS_OF[stage]
    # A rival's own call would throw too.
    for step in (each for each in steps if is_gc or each is not Step.THROW):
        path = planning.sites(planning.rounds.last, step)
        # What a GC moves differs by victim, even on one path.
        new = set(path) if is_gc and step is Step.CALL else _from_where_it_is_new(path, taken)
        # Two calls can share every site, and differ in a value that decides about their guard.
        has_all_java = is_gc and (is_first or step is steps[0])
        yield [
            each
            for each in planning.of_later_hooks(step)
            if each.site in new or (has_all_java and not each.site.is_native)
        ]
        taken.append(path)
    if is_gc:
        yield from map(planning.of_the_first_hook, steps)


def _from_where_it_is_new(path: list[Site], taken: Iterable[list[Site]]) -> set[Site]:
    """Its sites from where it leaves every path taken. A loop's length makes no new path."""
    own, shared = list(dict.fromkeys(path)), 0
    for other in taken:
        pairs = zip(own, dict.fromkeys(other), strict=False)
        shared = max(shared, len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))))
    return set(own[shared:])


def _in_java(sites: Iterable[Site]) -> list[Site]:
    """Those that call `Probe.hit`."""
    return [site for site in sites if not (site.is_native or site.is_access)]


def _made_anew(earlier: Sequence[Site], later: Sequence[Site]) -> dict[tuple[int, int], Onward]:
    """How to find the sites of code that is new for each hook: from the last site that is not."""
    if len(earlier) != len(later):
        return {}
    onwards, seen, known, start = {}, Counter[Site](), set(earlier), Onward(0, 0, 0)
    for site in later:
        seen[site] += 1
        if site in known:
            start = Onward(site.id, seen[site], 0)
        else:
            start = onwards[site.id, seen[site]] = replace(start, sites=start.sites + 1)
    return onwards


def _merged(lines: Iterable[Sequence[Arming]]) -> list[Arming]:
    """Each arming goes with those at the same hit of its site, or else after the one before it."""
    start = (0, 0)
    at_spot: dict[tuple[int, int], list[Arming]] = {}
    following: dict[tuple[int, int], tuple[int, int] | None] = {start: None}
    for line in lines:
        cursor = start
        for arming in line:
            if arming.spot not in following:
                following[arming.spot], following[cursor] = following[cursor], arming.spot
            cursor = arming.spot
            at_spot.setdefault(cursor, []).append(arming)
    path, spot = [], following[start]
    while spot is not None:
        path += at_spot[spot]
        spot = following[spot]
    return path
