"""Puts each kind of fault in the form in which signatures are matched against it."""

from pytest_arthook.crashes.frames import JAVA_FRAME, java_frame
from pytest_arthook.crashes.model import Crash
from pytest_arthook.results.outcome import Ending, Outcome


def as_crash(ending: Ending) -> Crash | None:
    """A fault that is neither a signal nor an exception has its outcome for one, and no frames."""
    if ending.outcome is Outcome.CRASHED:
        return ending.crash
    if ending.outcome is Outcome.THREW:
        root_cause = ending.java_stack.rpartition("Caused by: ")[2]
        frames = tuple(map(java_frame, JAVA_FRAME.finditer(root_cause)))
        return Crash(
            "java",
            thread=ending.thread,
            exception=ending.exception,
            cause=ending.detail,
            frames=frames,
        )
    if ending.outcome in (Outcome.HUNG, Outcome.WRONG_VALUE):
        return Crash(
            "java", thread=ending.thread, exception=ending.outcome.value, cause=ending.detail
        )
    return None
