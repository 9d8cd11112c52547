"""One-line notes on slow steps, such as assembling a lab."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_sinks: list[Callable[[str], None]] = [lambda line: print(line, file=sys.stderr, flush=True)]


def say(text: str) -> None:
    _sinks[-1](f"arthook: {text}")


@contextmanager
def shown_by(sink: Callable[[str], None]) -> Iterator[None]:
    """Sends the notes to `sink`, for hosts such as pytest that capture standard error."""
    _sinks.append(sink)
    try:
        yield
    finally:
        _sinks.remove(sink)
