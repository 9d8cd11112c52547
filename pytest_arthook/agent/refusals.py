"""A framework that dies as it starts, after the linker refused it a library, failed to start."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pytest_arthook.results.outcome import Ending, Outcome

# As bionic logs it, and the lab. A build that does not check dlopen's result says nothing itself.
_REFUSAL = re.compile(r'library ".*" needed or dlopened by .* is not accessible for the namespace')


def with_refusal(ending: Ending, said: Sequence[str]) -> Ending:
    """For a process whose framework did not get ready. `said` is what it logged."""
    refusal = next(filter(_REFUSAL.match, said), None)
    if refusal is None or ending.outcome not in (Outcome.CRASHED, Outcome.FAILED_TO_START):
        return ending
    if refusal in ending.detail:
        return ending
    detail = f"{ending.detail}, after the linker said: {refusal}"
    return replace(ending, outcome=Outcome.FAILED_TO_START, detail=detail)
