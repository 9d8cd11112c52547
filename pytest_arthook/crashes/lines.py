"""Strips from a line what varies within one dump, so that the rest of its prefix names a writer.

No prefix is known by its format. A reader finds its own words in `text`, and whatever stands before
them is the writer: some mix of tag, level, pid and tid.
"""

import html
import re
from dataclasses import dataclass

from pytest_arthook.crashes.dialects import in_debuggerds_words

# logd cuts a line at about 4 KB. Anything later is no part of a dump, and only slows the patterns.
KEPT_CHARACTERS = 5000

# Logcat's level and tag, or the heading of a DropBox entry or of a bugreport's stacks.
LOGGED = re.compile(r"(?<![\w'])[VDIWEF](?:/|\(|  | \S+ *: )|text, \d+ bytes\)|JUST NOW")

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_ENTITY = re.compile(r"&(?:[gl]t|amp|quot|apos|nbsp|#39|#x27);")
_CLOCK = r"(\d\d):(\d\d):(\d\d)"
_ZONE = r"(?:Z| [+-]\d{4})?(?=[\s\]:])[\s\]:]*"
# After a date at most: a clock, seconds since boot or 1970, or Flutter's time since the last line.
_TIME_FIRST = re.compile(
    r"(?:[A-Z][a-z]{2} (?=[ \d]\d ))?[\W\dT]{0,32}?"
    rf"(?:{_CLOCK}(?:[.,]\d{{1,9}})?|\d\.\d{{3,9}}|\+\d+ ms| {{8}}(?=\])){_ZONE}"
)
# After words, such as a file's name or a CI job's, unless those are a message's.
_TIME_LATER = re.compile(rf".{{0,64}}?{_CLOCK}[.,]\d{{3,9}}{_ZONE}")
_MESSAGE_BEGUN = re.compile(
    r"^(?:Timestamp: |timestamp=|ApplicationExitInfo|Abort message|Subject: |Reason: |Cause"
    r"|----- pid|[a-z]+\.[a-z]+\.)|Exception|\b[VDIWEFA][/(].*[:)] "
)
# `-v long` puts the prefix on a line of its own, and `-v process` puts the tag last.
_LONG_HEADER = re.compile(r"\[ [^\]]{8,120} [VDIWEFA]/[^\]]{0,200}\]$")
_TAG_LAST = re.compile(r"([VDIWEFA]\([ \w:]{1,24}\) .*)  \([^()]*\)$")
_FATAL_LEVEL = re.compile(r"(?<![\w-])[FA](?![\w-])|\bDEBUG\b")
_PID_AND_TID = re.compile(r"\d+-\d+\b")
_BRIEF_UID = re.compile(r"(/[^(]{0,80}\() *\d+:")
_NUMBER = re.compile(r"(?<![\w.])(?<!pid-)\d{1,7}(?![\w.])")


@dataclass(frozen=True)
class Line:
    text: str
    second_of_day: int | None = None

    def writer_before(self, position: int) -> str:
        return self.text[:position].rstrip(" \t*\\")


class LineCleaner:
    def __init__(self) -> None:
        self._long_header: Line | None = None

    def clean(self, raw: str) -> Line | None:
        """None for a line that says nothing."""
        text = raw[:KEPT_CHARACTERS]
        if "&" in text:
            text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
        text = text.replace("\xa0", " ").lstrip(" \t>`\ufeff").rstrip(" \t\r\n`")
        if not text:
            return None
        text = in_debuggerds_words(text)
        if tag_last := _TAG_LAST.match(text):
            text = tag_last[1]
        if _LONG_HEADER.match(text):
            self._long_header = _without_time(text)
            return None
        if self._long_header is not None and _TIME_FIRST.match(text):
            self._long_header = None
        if (header := self._long_header) is not None:
            return Line(f"{header.text} {text}", header.second_of_day)
        return _without_time(text)


def without_colour(raw: str) -> str:
    return _COLOUR.sub("", raw) if "\x1b" in raw else raw


def _without_time(text: str) -> Line:
    found = _TIME_FIRST.match(text)
    if found is None:
        found = _TIME_LATER.match(text)
        if found is None or _MESSAGE_BEGUN.search(found[0]):
            return Line(text)
    # A CI job puts its own time before the device's.
    found = _TIME_FIRST.match(text, found.end()) or found
    hours, minutes, seconds = found.groups()
    second = int(hours) * 3600 + int(minutes) * 60 + int(seconds) if hours else None
    return Line(text[found.end() :], second)


def numbers_in(writer: str) -> list[int]:
    return [int(number) for number in _NUMBER.findall(writer)]


def is_fatal(writer: str) -> bool:
    return _FATAL_LEVEL.search(writer) is not None


def identity(writer: str) -> str:
    """Android Studio leaves out a repeated tag, and learns a process's name midway."""
    found = _PID_AND_TID.match(writer)
    return found[0] if found else writer


def may_be_same(first: str, writer: str) -> bool:
    """A paste's first line may have lost its start, or have other words before it."""
    return writer.endswith(first) or first.endswith(writer) or identity(first) == identity(writer)


def ids_in(writer: str, pid: int | None) -> tuple[int | None, int | None]:
    """The pid and tid of a prefix, in which a uid may come first."""
    numbers = numbers_in(_BRIEF_UID.sub(r"\1", writer))
    if pid is None:
        pid = next(iter(numbers[-2:]), None)
    following = numbers[numbers.index(pid) + 1 :] if pid in numbers else []
    return pid, next(iter(following), None)
