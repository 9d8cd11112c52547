"""Chooses which probes to arm next, so that a window costs few processes.

A process arms probes until one faults, so survivors are cheap and faults are not. From a fault the
search leaps ahead by the window's width so far, and walks back from there to the first fault.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from pytest_arthook.results.armings import Arming, Effect, Probed


def split(armings: Sequence[Arming], most: int) -> list[list[Arming]]:
    """Into stretches that no window can cross. Short ones are joined, up to `most` armings."""
    stretches: list[list[Arming]] = []
    for _, group in groupby(armings, lambda each: each.place[:3]):
        members = list(group)
        if stretches and len(stretches[-1]) + len(members) <= most:
            stretches[-1] += members
        else:
            stretches.append(members)
    return stretches


class Search:
    def __init__(self, armings: Sequence[Arming], *, exhaustive: bool) -> None:
        self._armings = armings
        self._exhaustive = exhaustive
        self._probed: dict[Arming, Probed] = {}
        self._faulty: set[object] = set()
        self._lines: dict[object, list[Arming]] = {}
        for each in armings:
            line = each.victim, each.rival, each.step, each.needs_fresh_process
            self._lines.setdefault(line, []).append(each)

    def note(self, probed: Probed) -> None:
        self._probed[probed.arming] = probed
        if probed.effect.is_in_window:
            self._faulty.add(probed.arming.place)

    def pending(self) -> list[Arming]:
        """In the order in which to arm them, up to the next fault."""
        return [each for line in self._lines.values() for each in self._pending_in(line)]

    def path(self) -> list[Probed]:
        """One fault for each site is enough, so its other probes are left out."""
        self.pending()
        return [
            self._probed.get(each) or Probed(each, Effect.NOT_RUN)
            for each in self._armings
            if self._counts(each)
        ]

    def _counts(self, arming: Arming) -> bool:
        return arming in self._probed or arming.place not in self._faulty

    def _pending_in(self, whole: Sequence[Arming]) -> Iterator[Arming]:
        known = self._probed
        line = [
            x for x in whole if self._counts(x) and (x not in known or known[x].effect.is_telling)
        ]
        at = 0
        for is_known, group in groupby(line, known.__contains__):
            gap = list(group)
            if not is_known:
                yield from self._order(gap, line[:at], line[at + len(gap) : at + len(gap) + 1])
            at += len(gap)

    def _order(self, gap: list[Arming], before: list[Arming], after: list[Arming]) -> list[Arming]:
        left, right = (_fault_of(each, self._probed) for each in (before[-1:], after))
        if left is None or self._exhaustive or gap[0].needs_fresh_process:
            return gap
        if left == right:
            for each in gap:
                self.note(Probed(each, Effect.PASSED_OVER, self._probed[before[-1]].ending))
            return []
        if after:
            # With another fault ahead, both ends are sought at once.
            leap = len(gap) if right is None else (len(gap) + 1) // 2
        else:
            leap = len(list(next(groupby(reversed(before), self._fault_at))[1]))
        return [*reversed(gap[:leap]), *gap[leap:]]

    def _fault_at(self, arming: Arming) -> str | None:
        return _fault_of([arming], self._probed)


def _fault_of(armings: Sequence[Arming], probed: Mapping[Arming, Probed]) -> str | None:
    found = probed.get(armings[0]) if armings else None
    return found.ending.signature if found and found.ending and found.effect.is_in_window else None
