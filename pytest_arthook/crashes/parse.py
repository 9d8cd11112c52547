"""Finds the crashes in a log's text."""

from collections.abc import Iterable

from pytest_arthook.crashes.draft import Draft
from pytest_arthook.crashes.java import JavaReader
from pytest_arthook.crashes.lines import LineCleaner
from pytest_arthook.crashes.merge import merge
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.native import NativeReader

# A long log is only searched for these, which is many times faster than reading its lines.
# Every crash has one, in its first lines.
_LANDMARKS = ("(SIG", "*** ***", " pc ", "FATAL EXCEPTION", "ANR in ", "text, ")
_LOOK_BEHIND_CHARACTERS = 4096
# Other processes' lines come between a dump's.
_LINES_AFTER_A_DUMP = 100
# So that a paste, which may have no landmark, is always read whole.
_LINES_ALWAYS_READ = 3000


class Parser:
    """Give `read` a log in blocks of whole lines, then take `crashes`."""

    def __init__(self) -> None:
        self._drafts: list[Draft] = []
        self._cleaner = LineCleaner()
        self._native = NativeReader(self._drafts)
        self._java = JavaReader(self._drafts)
        self._lines_to_read = _LINES_ALWAYS_READ
        self._unread = ""

    def read(self, block: str) -> None:
        text, position = self._unread + block, 0
        upcoming = dict.fromkeys(_LANDMARKS, -1)
        while position < len(text):
            if self._lines_to_read <= 0:
                landmark = _next_landmark(text, position, upcoming)
                behind = text.rfind("\n", position, max(0, landmark - _LOOK_BEHIND_CHARACTERS))
                position = max(position, behind + 1)
                if landmark == len(text):
                    break
                self._lines_to_read = text.count("\n", position, landmark) + 1
            end = text.find("\n", position) + 1 or len(text)
            self._read_line(text[position:end])
            position = end
        self._unread = text[position:]

    def crashes(self) -> list[Crash]:
        return merge(filter(None, (draft.finish() for draft in self._drafts)))

    def _read_line(self, raw: str) -> None:
        self._lines_to_read -= 1
        line = self._cleaner.clean(raw)
        if line is not None and (self._java.read(line) or self._native.read(line)):
            self._lines_to_read = max(self._lines_to_read, _LINES_AFTER_A_DUMP)


def _next_landmark(text: str, position: int, upcoming: dict[str, int]) -> int:
    for landmark, found in upcoming.items():
        if found < position:
            found = text.find(landmark, position)
            upcoming[landmark] = found if found >= 0 else len(text)
    return min(upcoming.values())


def parse_text(text: str) -> list[Crash]:
    return parse_blocks([text])


def parse_blocks(blocks: Iterable[str]) -> list[Crash]:
    parser = Parser()
    for block in blocks:
        parser.read(block)
    return parser.crashes()
