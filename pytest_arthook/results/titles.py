"""Titles a finding by its place in the user's own code, and its cause."""

import re

from pytest_arthook.crashes.frames import JAVA_FRAME
from pytest_arthook.crashes.model import Frame
from pytest_arthook.crashes.stack import bare_name
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.places import place
from pytest_arthook.results.windows import Window

_GIVES = {
    Outcome.CRASHED: "a crash",
    Outcome.THREW: "an exception",
    Outcome.HUNG: "a hang",
    Outcome.WRONG_VALUE: "a wrong value",
    Outcome.HOOK_MISSED: "a missed hook",
    Outcome.OUT_OF_MEMORY: "a full heap",
    Outcome.LEAKED_GUARD: "a leaked guard",
    Outcome.LEAKED: "a leak",
    Outcome.BLOCKS_CALLERS: "a blocked caller",
    Outcome.GUARD_OFF: "a guard that is off",
    Outcome.FAILED_TO_START: "a failure to start",
}
# The platform's classes and ours. The samples stand for a user's.
_NOT_THEIRS = re.compile(
    r"(?:java|javax|sun|dalvik|libcore|android|com\.android\.internal)\.|arthook\.(?!sample\.)"
    r"|(?:org\.junit|junit|org\.hamcrest)\."
)
_THEIR_LIBRARY = re.compile(r"/data/(?:local/tmp|app)/.*/(?!libarthook-)[^/]*\.so")


def title_of(ending: Ending, provocation: str, window: Window | None) -> str:
    gives = _GIVES.get(ending.outcome, ending.outcome.value)
    cause = f" ({ending.diagnosis.name})" if ending.diagnosis else ""
    if window is not None:
        return f"{place(window.lead.site)}: {window.rival.noun} here gives {gives}{cause}"
    if ending.outcome is Outcome.BAD_PACKAGE:
        return ending.detail.partition(". ")[0]
    where = own_frame(ending)
    return f"{f'{where}: ' if where else ''}{gives}{cause} from {provocation}"


def is_in_their_library(frame: Frame) -> bool:
    return bool(_THEIR_LIBRARY.fullmatch(frame.module or ""))


def own_frame(ending: Ending) -> str | None:
    crash = ending.crash if ending.outcome is Outcome.CRASHED else None
    for frame in crash.frames if crash else ():
        if is_in_their_library(frame):
            library = (frame.module or "").rpartition("/")[2]
            source = f"{frame.file.rpartition('/')[2]}:{frame.line}" if frame.file else library
            return (
                f"{bare_name(frame)} ({source})"
                if frame.symbol
                else f"{library}+{frame.pc or 0:#x}"
            )
    # The last cause is the first thing that went wrong.
    for name, source in JAVA_FRAME.findall(ending.java_stack.rpartition("Caused by: ")[2]):
        if not _NOT_THEIRS.match(name):
            return f"{'.'.join(name.split('.')[-2:])} ({source})"
    return None
