"""The record of a sweep. Entries are added, and never changed or taken out."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from pytest_arthook.builds.site import Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Effect, Pause, Spot
from pytest_arthook.results.rivals import Action
from pytest_arthook.results.workloads import Step, Workload


class Rounds(Enum):
    """The three parts of a survey. The value says which native sites are traced."""

    FIRST = "first"
    USUAL = "all"
    FURTHER = "unseen"


@dataclass(frozen=True)
class Trace:
    workload: Workload
    step: Step
    rounds: Rounds
    sites: tuple[Site, ...]
    # The places in `sites` of the hits of the framework's own threads.
    elsewhere: frozenset[int] = frozenset()

    def spots(self, first_twins: Mapping[Site, Site] | None = None) -> Iterator[Spot]:
        """One for each of its sites. Copies of one site are counted as the first of them."""
        hits, first_twins = Counter[tuple[Site, bool]](), first_twins or {}
        for at, each in enumerate(self.sites):
            site, is_elsewhere = first_twins.get(each, each), at in self.elsewhere
            hits[site, is_elsewhere] += 1
            yield Spot(site, hits[site, is_elsewhere], is_elsewhere)


@dataclass(frozen=True)
class Exemption:
    """With no step and action, it is for the whole workload."""

    workload: Workload
    reason: str
    step: Step | None = None
    action: Action | None = None


@dataclass(frozen=True)
class NoBreakpoints:
    reason: str


@dataclass(frozen=True)
class NotFollowed:
    """A step ran generated code in which it could not be followed."""


@dataclass(frozen=True)
class SurveyFailure:
    workload: Workload
    ending: Ending
    # Where the build had called gc() itself, in the step that did not end.
    own_gc: Pause | None = None


@dataclass(frozen=True)
class Attempt:
    """The thread was paused."""

    pause: Pause
    effect: Effect
    ending: Ending | None = None


@dataclass(frozen=True)
class Miss:
    """The thread did not come to the pause in the rounds that its order allowed."""

    pause: Pause
    # Another pause of that order came, and may have used up the occasion.
    had_competition: bool


@dataclass(frozen=True)
class Unprovoked:
    """The process ended with no rival at work, or in a way that says nothing of the build."""

    # The one that was next.
    pause: Pause
    ending: Ending


AboutPause = Attempt | Miss | Unprovoked
Entry = Trace | Exemption | NoBreakpoints | NotFollowed | SurveyFailure | AboutPause
_Kind = TypeVar("_Kind", bound=Entry)


class Ledger:
    """Several threads may add to it, each about pauses of its own."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._by_pause: dict[Pause, tuple[AboutPause, ...]] = {}
        self._lock = threading.Lock()

    def add(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            for entry in entries:
                self._entries.append(entry)
                if isinstance(entry, AboutPause):
                    self._by_pause[entry.pause] = (*self.about(entry.pause), entry)

    def of(self, kind: type[_Kind]) -> list[_Kind]:
        return [entry for entry in self._entries if isinstance(entry, kind)]

    def about(self, pause: Pause) -> Sequence[AboutPause]:
        return self._by_pause.get(pause, ())
