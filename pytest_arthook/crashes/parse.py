"""Finds the crashes in a log's text."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from pytest_arthook.crashes.aborts import AbortReader
from pytest_arthook.crashes.draft import Draft
from pytest_arthook.crashes.exits import ExitReader
from pytest_arthook.crashes.java import JavaReader
from pytest_arthook.crashes.landmarks import Landmarks
from pytest_arthook.crashes.lines import LineCleaner, numbers_in, without_colour
from pytest_arthook.crashes.merge import merge
from pytest_arthook.crashes.model import MAX_LOG_LINES, Crash
from pytest_arthook.crashes.native import NativeReader
from pytest_arthook.crashes.reflow import lines_in
from pytest_arthook.crashes.sentry import SentryReader
from pytest_arthook.crashes.unread import UnreadFrames

_LOOK_BEHIND_CHARACTERS = 4096
# Other processes' lines come between a dump's.
_LINES_AFTER_A_DUMP = 100
# So that a paste, which may have no landmark, is always read whole.
_LINES_ALWAYS_READ = 3000
_FENCE = re.compile(r"[\s>]{0,16}(?:```|~~~)")
_PREFIX_ENDS = re.compile(r"(?<!\d): |\) |\] | [VDIWEFA]  ")


class Parser:
    """Give `read` a log in blocks of whole lines, then take `crashes`."""

    def __init__(self) -> None:
        self._drafts: list[Draft] = []
        self._cleaner = LineCleaner()
        self._native = NativeReader(self._drafts)
        self._aborts = AbortReader(self._drafts)
        self._java = JavaReader(self._drafts)
        self._readers = (
            ExitReader(self._drafts),
            SentryReader(self._drafts),
            self._java,
            self._native,
        )
        self.unread_frames = UnreadFrames(self._drafts)
        self._lines_to_read = _LINES_ALWAYS_READ
        self._unread = ""
        self._recent: deque[str] = deque(maxlen=MAX_LOG_LINES // 2)

    def read(self, block: str) -> None:
        text, position = self._unread + block, 0
        landmarks = Landmarks(text)
        while position < len(text):
            if self._lines_to_read <= 0:
                landmark = landmarks.next(position)
                behind = text.rfind("\n", position, max(0, landmark - _LOOK_BEHIND_CHARACTERS))
                position = max(position, behind + 1)
                if landmark == len(text):
                    break
                self._lines_to_read = text.count("\n", position, landmark) + 1
            end = text.find("\n", position) + 1 or len(text)
            for line in lines_in(without_colour(text[position:end])):
                self._read_line(line)
            position = end
        self._unread = text[position:]

    def crashes(self) -> list[Crash]:
        crashes = merge(filter(None, (draft.finish() for draft in self._drafts)))
        return [self._with_its_process(crash) for crash in crashes]

    def _with_its_process(self, crash: Crash) -> Crash:
        pid = crash.pid or self._native.pids_by_tid.get(crash.tid)
        # Only now, as ART can die of another signal while it prints its threads.
        signal = crash.signal or ("SIGABRT" if crash.from_abort_log else None)
        log = tuple(text for text in crash.log if _may_be_from(pid, text))
        return replace(crash, pid=pid, signal=signal, log=log)

    def _read_line(self, raw: str) -> None:
        self._lines_to_read -= 1
        if _FENCE.match(raw):
            self.unread_frames.see_a_fence()
        if (line := self._cleaner.clean(raw)) is None:
            return
        known = len(self._drafts)
        is_aborting = self._aborts.read(line)
        is_taken = is_aborting or any(reader.read(line) for reader in self._readers)
        self.unread_frames.see(line, is_taken=is_taken)
        if is_taken or self._java.awaits_a_stack:
            self._lines_to_read = max(self._lines_to_read, _LINES_AFTER_A_DUMP)
        if len(self._drafts) > known:
            self._drafts[-1].lines_before = (*self._recent, *self._drafts[-1].lines_before)
            # They are not about the next crash, if that has no pid to tell them apart by.
            if self._drafts[-1].writer == "":
                self._recent.clear()
        if is_aborting or (not is_taken and len(self._drafts) == known):
            self._recent.append(line.text)


def _may_be_from(pid: int | None, text: str) -> bool:
    numbers = numbers_in(_PREFIX_ENDS.split(text, maxsplit=1)[0])
    return not numbers or pid in numbers


def parse_text(text: str) -> list[Crash]:
    return parse_blocks([text])


def parse_blocks(blocks: Iterable[str]) -> list[Crash]:
    parser = Parser()
    for block in blocks:
        parser.read(block)
    return parser.crashes()
