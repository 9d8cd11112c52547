"""Strips from a line what varies within one dump, so that the rest of its prefix names a writer.

No prefix is known by its format. A reader finds its own words in `text`, and whatever stands before
them is the writer: some mix of tag, level, pid and tid.
"""

import html
import re
from dataclasses import dataclass

# logd cuts a line at about 4 KB. Anything later is no part of a dump, and only slows the patterns.
KEPT_CHARACTERS = 5000

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_TIME = re.compile(r"(?:(\d\d):(\d\d):(\d\d)|\d)[.,]\d{3,9}(?: [+-]\d{4})?(?= )")
_TIME_WITHIN = 64
# `-v long` puts the prefix on a line of its own, and `-v process` puts the tag last.
_LONG_HEADER = re.compile(r"\[ [^\]]{8,90} [VDIWEFA]/[^\]]{0,200}\]$")
_TAG_LAST = re.compile(r"([VDIWEFA]\([ \w:]{1,24}\) .*)  \([^()]*\)$")
_PAYLOAD_FIRST = re.compile(r"Timestamp: |Abort message|Subject: |Reason: |[a-z]+\.[a-z]")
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
        text = raw[:KEPT_CHARACTERS].replace("\xa0", " ")
        if "\x1b" in text:
            text = _COLOUR.sub("", text)
        if "&gt;" in text or "&lt;" in text:
            text = html.unescape(text)
        text = text.lstrip(" \t>`\ufeff").rstrip(" \t\r\n`")
        if not text:
            return None
        if tag_last := _TAG_LAST.match(text):
            text = tag_last[1]
        if _LONG_HEADER.match(text):
            self._long_header = _without_time(text)
            return None
        if (header := self._long_header) is not None:
            return Line(f"{header.text} {text}", header.second_of_day)
        return _without_time(text)


def _without_time(text: str) -> Line:
    found = None if _PAYLOAD_FIRST.match(text) else _TIME.search(text, 0, _TIME_WITHIN)
    if found is None:
        return Line(text)
    hours, minutes, seconds = found.groups()
    second = int(hours) * 3600 + int(minutes) * 60 + int(seconds) if hours else None
    return Line(text[found.end() :].lstrip(), second)


def ids_in(writer: str, pid: int | None) -> tuple[int | None, int | None]:
    """The pid and tid of a prefix, in which a uid may come first."""
    numbers = [int(number) for number in _NUMBER.findall(writer)]
    if pid is None:
        pid = next(iter(numbers[-2:]), None)
    following = numbers[numbers.index(pid) + 1 :] if pid in numbers else []
    return pid, next(iter(following), None)
