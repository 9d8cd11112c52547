"""Folds the ledger into where each wanted pause stands, and searches for the ends of windows.

A process makes pauses until one faults, so survivors are cheap and faults are not. From a fault the
search leaps ahead by the window's width so far, and walks back from there to the first fault.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.ledger import Attempt, Ledger, Miss
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Effect, Line, Pause, PauseResult

# Another attempt may prove something.
INCONCLUSIVE = (Effect.UNMOVED, Effect.GUARD_HELD)


def _was_a_coincidence(pause: Pause, ledger: Ledger) -> bool:
    """A thread with a timer can fall in step with a survey. Work for the step comes every time."""
    return pause.is_elsewhere and {type(each) for each in ledger.about(pause)} == {Miss}


class Standing:
    """Of the pauses of one section, which are in the order of the code."""

    def __init__(self, pauses: Sequence[Pause], ledger: Ledger, *, exhaustive: bool) -> None:
        pauses = [each for each in pauses if not _was_a_coincidence(each, ledger)]
        self._pauses, self._ledger, self._exhaustive = pauses, ledger, exhaustive
        self._settled: dict[Pause, Attempt] = {}
        # The sites in windows. One fault for each is enough, whatever the step or the hit.
        self._faults: set[Site] = set()
        self._between_faults: dict[Pause, Ending | None] = {}
        lines: dict[Line, list[Pause]] = {}
        for pause in pauses:
            lines.setdefault(pause.line, []).append(pause)
            for entry in ledger.about(pause):
                if isinstance(entry, Attempt) and entry.effect not in INCONCLUSIVE:
                    self._settled[pause] = entry
                    if entry.effect is Effect.FAULT:
                        self._faults.add(pause.site)
        searched = [pause for line in lines.values() for pause in self._search(line)]
        # In the order in which to make them, up to the next fault.
        self.unsettled = [pause for pause in searched if pause.site not in self._faults]

    def results(self) -> list[PauseResult]:
        """Exactly one for each pause that is the step's own."""
        return list(map(self._result, self._pauses))

    def _result(self, pause: Pause) -> PauseResult:
        if attempt := self._settled.get(pause):
            return PauseResult(pause, attempt.effect, attempt.ending)
        if pause.site in self._faults:
            return PauseResult(pause, Effect.PASSED_OVER, self._between_faults.get(pause))
        entries = self._ledger.about(pause)
        tried = [each.effect for each in entries if isinstance(each, Attempt)]
        is_missed = any(isinstance(each, Miss) for each in entries)
        return PauseResult(pause, [Effect.NOT_REACHED if is_missed else Effect.NOT_RUN, *tried][-1])

    def _search(self, whole: Sequence[Pause]) -> Iterator[Pause]:
        settled = self._settled
        if self._exhaustive or not self._faults or whole[0].line.needs_young_process:
            yield from (pause for pause in whole if pause not in settled)
            return
        line = [
            x
            for x in whole
            if (settled[x].effect.is_telling if x in settled else x.site not in self._faults)
        ]
        at = 0
        for is_settled, group in groupby(line, settled.__contains__):
            gap = list(group)
            if not is_settled:
                yield from self._order(gap, line[:at], line[at + len(gap) : at + len(gap) + 1])
            at += len(gap)

    def _order(self, gap: list[Pause], before: list[Pause], after: list[Pause]) -> list[Pause]:
        left, right = (self._signature(x[0]) if x else None for x in (before[-1:], after))
        if left is None:
            return gap
        if left == right:
            self._between_faults.update(dict.fromkeys(gap, self._settled[before[-1]].ending))
            self._faults.update(pause.site for pause in gap)
            return []
        if after:
            # With another fault ahead, both ends are sought at once.
            leap = len(gap) if right is None else (len(gap) + 1) // 2
        else:
            alike = takewhile(lambda x: self._signature(x) == left, reversed(before))
            leap = len(list(alike))
        return [*reversed(gap[:leap]), *gap[leap:]]

    def _signature(self, pause: Pause) -> str | None:
        attempt = self._settled.get(pause)
        ending = attempt.ending if attempt else self._between_faults.get(pause)
        return ending.signature if ending else None
