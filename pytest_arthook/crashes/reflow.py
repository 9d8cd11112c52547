"""Puts back the line ends of a report that a web form or a JSON string ran together."""

import re

from pytest_arthook.crashes.dialects import without_links
from pytest_arthook.crashes.frames import FRAME_NUMBER
from pytest_arthook.crashes.native import BANNER, SIGNAL_WORDS

_SHORTEST = 100
_NATIVE_FRAME = rf"#(?:{FRAME_NUMBER}) {{1,8}}pc "
_JAVA_FRAME = r"at [\w$.<>-]{1,500}\.[\w$<>-]{1,200} ?\("
# A healthy process can log a stack on one line too, so it takes a crash's heading before the frame.
_HEADING = re.compile(
    rf"{BANNER}|{SIGNAL_WORDS}|FATAL EXCEPTION|^\W{{0,8}}(?:backtrace:|#00 {{1,8}}pc )"
    r"|^(?:[a-z][\w$]{0,99}\.){1,20}[\w$]{1,199}(?:Exception|Error)\b"
)
_FRAME = re.compile(rf"(?:\s|\\[nt]|<br ?/?>)(?:{_NATIVE_FRAME}|{_JAVA_FRAME})")
_SPELLED_END = re.compile(r"(?:\\r)?\\n|<br ?/?>")
_TIMED_PREFIX = re.compile(
    r"\s(?=(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d{3,9}:? {1,8}(?:\d|[VDIWEFA]/))"
)
_BRIEF_PREFIX = re.compile(r"\s(?=[VDIWEFA]/[\w.-]{1,40} {0,8}\( {0,5}\d{1,7}\): )")
_LINE_BEGINS = re.compile(
    rf"(?<!\*)\s(?={BANNER})|(?<!Fatal)\s(?={SIGNAL_WORDS})|(?<!-)\s(?=--- --- ---)"
    rf"|\s(?={_NATIVE_FRAME}|{_JAVA_FRAME}|Fatal signal|FATAL EXCEPTION|pid: \d"
    r"|(?:Build fingerprint|Revision|ABI|Timestamp|Process uptime|Cmdline|Abort message|Cause"
    r"|backtrace|stack|Process|Caused by):|memory (?:near|map)|(?:[xr]0|[er]ax) {1,4}[0-9a-f]{8})"
    r"|(?:(?<=\))|(?<=<<<))\s(?=\.\.\. \d)"
)
_EXITS = re.compile(r"\W{0,8}(?:ACTIVITY MANAGER PROCESS EXIT INFO|ApplicationExitInfo #)")
_EXIT_BEGINS = re.compile(r"(?=ApplicationExitInfo #)")
_AFTER_PID = re.compile(r"(, PID: \d{1,9}) ")


def lines_in(line: str) -> list[str]:
    """The line itself, unless it holds a heading and a frame."""
    line = without_links(line.replace("\xa0", " "))
    if _EXITS.match(line):
        return _EXIT_BEGINS.split(_SPELLED_END.sub(" ", line))
    if len(line) < _SHORTEST or not (heading := _HEADING.search(line)):
        return [line]
    if not _FRAME.search(line, heading.end()):
        return [line]
    # An abort message can quote a whole dump.
    if "Abort message: " in line[: heading.start()]:
        return [line]
    for separator in (_SPELLED_END, _TIMED_PREFIX, _BRIEF_PREFIX):
        if len(lines := separator.split(line)) > 2:
            return lines
    return _AFTER_PID.sub("\\1\n", _LINE_BEGINS.sub("\n", line)).split("\n")
