"""Searches a long log for where a crash may be, which is many times faster than reading it."""

import re

from pytest_arthook.crashes.aborts import LAST_WORDS
from pytest_arthook.crashes.native import can_begin

_FRAME = re.compile(r"#\d{2,4}\s{1,8}pc\s")
# Every crash has one in its first lines. Each pattern is a pass over the log, and is quick only
# because it starts with one fixed character: hence the A of FATAL.
_PATTERNS = (
    re.compile(
        r"A(?:L EXCEPTION|NR in |SH: (?<=CRASH: )|bort message: "
        r"|ndroidRuntime(?:(?<=E[/ ]AndroidRuntime)| {2,40}\S{1,200} {1,40}E ))"
    ),
    re.compile(r"\((?:SIG[A-Z]+\), ?[Cc]ode|(?:compressed )?text, \d)"),
    re.compile(r"\*(?:\\?\*){2}(?: (?:\\?\*){3}){3}"),
    re.compile(rf"\] (?:{LAST_WORDS})"),
    _FRAME,
)
_LONGEST_PREFIX = 200


class Landmarks:
    def __init__(self, text: str) -> None:
        self._text = text
        self._upcoming = dict.fromkeys(_PATTERNS, -1)

    def next(self, position: int) -> int:
        """The text's length if there is none. `position` must never go back."""
        for pattern, found in self._upcoming.items():
            if found < position:
                self._upcoming[pattern] = self._find(pattern, position)
        return min(self._upcoming.values())

    def _find(self, pattern: re.Pattern[str], position: int) -> int:
        for found in pattern.finditer(self._text, position):
            before = self._text[max(0, found.start() - _LONGEST_PREFIX) : found.start()]
            if pattern is not _FRAME or can_begin(
                "frame", before.rpartition("\n")[2].strip(" \t>")
            ):
                return found.start()
        return len(self._text)
