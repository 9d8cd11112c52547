"""Says how far a long sweep is, and what it finds as it goes."""

import threading
from collections.abc import Iterable

from pytest_arthook.core import progress
from pytest_arthook.core.text import printable
from pytest_arthook.engine.ledger import Attempt, Entry
from pytest_arthook.results.pauses import Effect, Pause


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._done: set[Pause] = set()
        self._pace = progress.Pace()
        self._faults: set[object] = set()
        self._lock = threading.Lock()

    def spare(self, count: int) -> None:
        """That many pauses are not to be made after all."""
        self._total -= count

    def note(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            for attempt in (each for each in entries if isinstance(each, Attempt)):
                self._done.add(attempt.pause)
                if attempt.effect is Effect.FAULT and attempt.ending:
                    self._show_fault(attempt.pause, attempt.ending.signature)
            if 0 < (done := len(self._done)) < self._total and self._pace.is_due():
                left_s = self._pace.elapsed_s / done * (self._total - done)
                estimate = f"{left_s:.0f} s" if left_s < 120 else f"{left_s / 60:.0f} min"
                progress.say(f"{done} of {self._total} probes, about {estimate} to go")

    def _show_fault(self, pause: Pause, signature: str) -> None:
        if (
            kind := (pause.line.step.stage, pause.line.action.rival, signature)
        ) not in self._faults:
            self._faults.add(kind)
            noun = pause.line.action.rival.noun
            progress.say(printable(f"found a window for {noun}: {pause}: {signature}"))
