"""Searches a long log for where a crash may be, which is many times faster than reading it."""

import re

from pytest_arthook.crashes.aborts import LAST_WORDS
from pytest_arthook.crashes.native import can_begin
from pytest_arthook.crashes.unread import may_be_a_crashes_frame

_FRAME = re.compile(r"#\d{1,4}\s{1,8}pc\s")
_LIBRARY = re.compile(r"\.so\b")
# Every crash has one in its first lines. Each pattern is a pass over the log, and is quick only
# because it starts with one fixed character: hence the A of FATAL.
_PATTERNS = (
    re.compile(
        r"A(?:L EXCEPTION|NR in |SH: (?<=CRASH: )|bort message: |pplicationExitInfo|PP CRASH"
        r"|ndroidRuntime(?:(?<=E[/ ]AndroidRuntime)| {2,40}\S{1,200} {1,40}E ))"
    ),
    re.compile(r"\((?:SIG[A-Z]+\)(?:, ?[Cc]ode|\s*\n)|(?:compressed )?text, \d)"),
    re.compile(r"\*(?:\\?\*){2}(?: (?:\\?\*){3}){3}"),
    re.compile(rf"\] (?:{LAST_WORDS})"),
    _FRAME,
    _LIBRARY,
)
# A long fixed text is found quicker still without a pattern.
_UNCAUGHT = "Crash unexpectedly:"
_LONGEST_PREFIX = 200
_LONGEST_SUFFIX = 60


class Landmarks:
    def __init__(self, text: str) -> None:
        self._text = text
        self._upcoming = dict.fromkeys(_PATTERNS, -1)
        self._uncaught = -1

    def next(self, position: int) -> int:
        """The text's length if there is none. `position` must never go back."""
        for pattern, found in self._upcoming.items():
            if found < position:
                self._upcoming[pattern] = self._find(pattern, position)
        if self._uncaught < position:
            found = self._text.find(_UNCAUGHT, position)
            self._uncaught = found if found >= 0 else len(self._text)
        return min(self._uncaught, *self._upcoming.values())

    def _find(self, pattern: re.Pattern[str], position: int) -> int:
        text = self._text
        while found := pattern.search(text, position):
            if pattern not in (_FRAME, _LIBRARY):
                return found.start()
            before = text[max(0, found.start() - _LONGEST_PREFIX) : found.start()]
            before = before.rpartition("\n")[2].lstrip(" \t>")
            after = text[found.start() : found.end() + _LONGEST_SUFFIX].partition("\n")[0]
            if pattern is _FRAME and can_begin("frame", before.rstrip(" \t>")):
                return found.start()
            if may_be_a_crashes_frame(before + after):
                return found.start()
            position = max(found.end(), found.start() + len(after))
        return len(text)
