"""Notices frames that no reader took, so that a crash in an unknown form is not called healthy."""

import re

from pytest_arthook.crashes.draft import Draft
from pytest_arthook.crashes.frames import LIBRARY, NATIVE_FRAME
from pytest_arthook.crashes.lines import LOGGED, Line, is_fatal

_ADDRESS = r"0x[0-9a-fA-F]{3,16}"
_NATIVE = re.compile(
    # A number or an address before a library or a C++ name, or a place in a library.
    rf"(?<!\S)(?:(?:frame )?#\d{{1,4}}\b|at |(?:\d{{1,3}}\W? +)?{_ADDRESS}\b)"
    rf".{{0,300}}?(?:{LIBRARY}|\w::[\w~])"
    rf"|(?<!\S)(?:\d{{1,3}}\W? +)?\S{{1,300}}{LIBRARY}(?:[!`]\w| ?\+ ?\d|\W{{1,40}}{_ADDRESS})"
    # Something else stands where the number was.
    r"|^[^\s#]\S{0,300} {1,8}pc (?:0x)?[0-9a-f]{8,16} {1,8}[/<\[]"
)
_OTHER = re.compile(
    r"(?<!\S)at [\w$<>-]{1,200}(?:\.[\w$<>-]{1,200}){1,30} ?\("
    r"|\w\((?:[\w$]{1,200}\.(?:java|kt):\d+|Native Method)\)"
    # Sentry's Markdown, and any reporter's JSON.
    r'| in \S{1,300} \[Line \w+\]|"(?:frames|stack_?[tT]race|backtrace)": ?\['
)
_NUMBERED = re.compile(r"#\d{2,4} +(?!pc?\b).{0,300}\w")
# After these, a stack with no prefix is the rest of a message, or that of a live thread.
_HOLDS_HEALTHY_STACKS = re.compile(
    rf"{LOGGED.pattern}|== dumpstate|----- pid \d|\" .{{0,30}}tid=\d"
)
_REPORTERS_TAG = re.compile(r"(?i)crash|tombstone")
# A message can name a library and an address too, so after a prefix it takes a frame's number.
_LOGGED_FRAME = re.compile(rf"#\d{{1,4}}\W{{1,8}}(?:pc |0x|[0-9a-f]{{8}}|\S{{1,300}}{LIBRARY})")


def may_be_a_crashes_frame(text: str) -> bool:
    """Whether it is a native frame that no healthy process is known to log."""
    if _NATIVE.match(text):
        return NATIVE_FRAME.match(text) is None
    if (found := _LOGGED_FRAME.search(text)) is None:
        return False
    writer = text[: found.start()]
    return is_fatal(writer) or _REPORTERS_TAG.search(writer) is not None


class UnreadFrames:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._in_a_log = False
        self._in_a_new_paste = False
        self._frame_count = 0
        # Whose stack the last line was in.
        self._stacks_writer: str | None = None
        self._after_a_stack: str | None = None
        # A crash's report has other stacks too, so a stray frame matters only if none was read.
        self._stray: str | None = None
        self._missed: str | None = None

    def first(self, *, has_a_stack: bool) -> str | None:
        return self._missed or (None if has_a_stack else self._stray)

    def see_a_fence(self) -> None:
        self._in_a_log, self._in_a_new_paste, self._stacks_writer = False, True, None

    def see(self, line: Line, *, is_taken: bool) -> None:
        text, writer = line.text, self._stacks_writer
        self._in_a_log = self._in_a_log or _HOLDS_HEALTHY_STACKS.search(text) is not None
        earlier, self._after_a_stack = self._after_a_stack, None
        count = len(self._drafts[-1].frames) if self._drafts else 0
        has_grown, self._frame_count = count > self._frame_count, count
        is_in_a_stack = has_grown or (is_taken and text.endswith("backtrace:"))
        self._stacks_writer = self._drafts[-1].writer if is_in_a_stack else None
        if is_taken:
            self._in_a_new_paste = False
            # A reader may yet drop what it took, as a stack that is not Android's.
            if has_grown:
                self._stray = self._stray or text
        elif writer is not None and text.startswith(writer):
            self._see_below_a_stack(text.removeprefix(writer).strip(), writer, earlier)
        elif may_be_a_crashes_frame(text):
            self._stray = self._stray or text
            if self._in_a_new_paste and not self._in_a_log:
                self._missed = self._missed or text
        elif not self._in_a_log and (_NATIVE.search(text) or _OTHER.search(text)):
            self._stray = self._stray or text

    def _see_below_a_stack(self, words: str, writer: str, earlier: str | None) -> None:
        if NATIVE_FRAME.match(words):
            return
        if _NUMBERED.match(words) or (_NATIVE.match(words) and not words.startswith("at ")):
            self._missed = self._missed or words
        elif words.startswith("at "):
            # One alone is a line that was cut short.
            self._missed = self._missed or earlier
            self._stacks_writer, self._after_a_stack = writer, words
