"""One-line notes on slow steps, such as assembling a lab."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pytest_arthook.core import clock

EVERY_S = 15
# Later lines come after this share of the time so far, so that a long job prints few.
GROWTH = 0.25

_sinks: list[Callable[[str], None]] = [lambda line: print(line, file=sys.stderr, flush=True)]


def say(text: str) -> None:
    _sinks[-1](f"arthook: {text}")


class Pace:
    """Tells a long job when to say how far it is."""

    def __init__(self) -> None:
        self._began = self._shown = clock.now()

    @property
    def elapsed_s(self) -> float:
        return clock.now() - self._began

    def is_due(self) -> bool:
        """True only once for each line."""
        if clock.now() - self._shown < max(EVERY_S, GROWTH * self.elapsed_s):
            return False
        self._shown = clock.now()
        return True


@contextmanager
def shown_by(sink: Callable[[str], None]) -> Iterator[None]:
    """Sends the notes to `sink`, for hosts such as pytest that capture standard error."""
    _sinks.append(sink)
    try:
        yield
    finally:
        _sinks.remove(sink)
