"""Reads uncaught Java exceptions and ANRs."""

import re
from dataclasses import dataclass

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.frames import JAVA_FRAME, java_frame
from pytest_arthook.crashes.lines import Line, ids_in
from pytest_arthook.crashes.model import Crash, Kind

_CLASS = (
    r"(?P<exception>(?:[A-Za-z_$][\w$]{0,99}\.){1,20}[A-Za-z_$][\w$]{0,199})(?::\s*(?P<cause>.*))?$"
)
_PROCESS = r"Process: (?P<process>[^\s,]+)"
_PID = r"PID: (?P<pid>\d{1,9})"
_BEGINNINGS: list[tuple[Kind, re.Pattern[str]]] = [
    ("java", re.compile(r"FATAL EXCEPTION(?: IN SYSTEM PROCESS)?: ?(?P<thread>.*)")),
    ("anr", re.compile(r"\bANR in (?P<process>[A-Za-z]\w*[.:_][\w.:]+|system\b)")),
    # DropBox
    ("java", re.compile(r"^[\d: -]{0,20}(?:system_server|system_app|data_app)_crash \(")),
    ("anr", re.compile(r"^[\d: -]{0,20}(?:system_server|system_app|data_app)_anr \(")),
    # Play Console and crash reporters
    (
        "java",
        re.compile(rf'^(?:Exception(?: in thread "(?P<thread>.*?)")?|Fatal Exception:) {_CLASS}'),
    ),
    ("anr", re.compile(r'^"(?P<thread>main)" tid=1 \w+$')),
]
# These begin a crash only where none is being read: its first lines were cut off.
_LATE_BEGINNINGS: list[tuple[Kind, re.Pattern[str]]] = [
    ("java", re.compile(rf"{_PROCESS}, {_PID}")),
    ("anr", re.compile(r"^Subject: (?P<cause>.*(?:timed out|executing service|Broadcast of).*)")),
]
_FACTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_PROCESS}(?:, {_PID})?$",
        _PID,
        r"----- pid (?P<pid>\d{1,9}) at",
        r"Cmd line: (?P<process>\S+)",
        r"(?:Reason|Subject): (?P<cause>.*)",
    )
]
_EXCEPTION = re.compile(_CLASS)
_RUNTIME_ERROR = re.compile(
    r"(?:.*[ \t])?E[/ ] ?AndroidRuntime(?: ?\([ \d]+\))?:|.*AndroidRuntime .* E "
)
_STACK_ENDS = re.compile(r"Caused by|Suppressed:|\.\.\. \d+ more")
_IN_THREAD_DUMP = re.compile(r"[|-] |native: |#\d\d ")
# A heading with no stack must not adopt some later one.
MOST_LINES_BEFORE_STACK = 200


@dataclass
class _Report(Draft):
    is_open: bool = True
    frames_have_prefix: bool = False
    in_main_thread: bool = False
    lines_waited: int = 0

    def take(self, words: str, *, has_prefix: bool) -> bool:
        if (frame := JAVA_FRAME.match(words)) and (self.kind == "java" or self.in_main_thread):
            self.add_frame(java_frame(frame))
            self.frames_have_prefix = has_prefix
            return True
        if self.frames:
            self.is_open = self.kind == "anr" and _IN_THREAD_DUMP.match(words) is not None
            return False
        self.lines_waited += 1
        self.is_open = self.lines_waited < MOST_LINES_BEFORE_STACK and not _STACK_ENDS.match(words)
        if words.startswith('"'):
            self.in_main_thread = words.startswith('"main"')
        patterns = [*_FACTS, _EXCEPTION] if self.kind == "java" else _FACTS
        found = next(filter(None, (pattern.match(words) for pattern in patterns)), None)
        if found and "exception" not in self.facts:
            self.note_match(found)
        return found is not None

    def note_match(self, found: re.Match[str]) -> None:
        named = found.groupdict()
        self.note(**{**named, "pid": real_id(named.get("pid"))})

    def finish(self) -> Crash | None:
        if self.kind == "java":
            pid, tid = ids_in(self.writer, self.facts.get("pid"))
            self.note(pid=pid, tid=tid)
        return super().finish()


class JavaReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._open: dict[str, _Report] = {}
        self._writers_seen: set[str] = set()
        self._lines_read = 0

    def read(self, line: Line) -> bool:
        self._lines_read += 1
        if self._begin(line, _BEGINNINGS):
            return True
        if self._go_on(line):
            return True
        if any(line.text.startswith(writer) for writer in self._open):
            return False
        return self._begin(line, _LATE_BEGINNINGS) or self._begin_with_no_heading(line)

    def _begin(self, line: Line, beginnings: list[tuple[Kind, re.Pattern[str]]]) -> bool:
        for kind, pattern in beginnings:
            if found := pattern.search(line.text):
                report = self._open_report(kind, line.writer_before(found.start()), line)
                report.note_match(found)
                report.in_main_thread = kind == "anr" and "thread" in report.facts
                return True
        return False

    def _begin_with_no_heading(self, line: Line) -> bool:
        """Caught exceptions are logged too, so it takes the runtime's own tag, or a bare paste."""
        if self._lines_read == 1 and _is_exception(line.text):
            return self._open_report("java", "", line).take(line.text, has_prefix=False)
        tagged = _RUNTIME_ERROR.match(line.text, 0, 160) if "AndroidRuntime" in line.text else None
        if tagged is None or (writer := tagged[0].rstrip()) in self._writers_seen:
            return False
        words = _words(line.text[tagged.end() :])
        if not (_is_exception(words) or JAVA_FRAME.match(words)):
            return False
        return self._open_report("java", writer, line).take(words, has_prefix=True)

    def _open_report(self, kind: Kind, writer: str, line: Line) -> _Report:
        report = _Report(kind, writer)
        report.note(logged_at=line.second_of_day)
        self._drafts.append(report)
        self._open.pop(writer, None)
        self._open[writer] = report
        self._writers_seen.add(writer)
        # Few processes die at once, and each open report costs time on every line.
        if len(self._open) > 16:
            del self._open[next(iter(self._open))]
        return report

    def _go_on(self, line: Line) -> bool:
        if not self._open:
            return False
        writer = max(filter(line.text.startswith, self._open), key=len, default="")
        # Android Studio gives a prefix to the first line of a message alone.
        report = self._open[writer] if writer else next(reversed(self._open.values()))
        if not writer and report.frames_have_prefix:
            return False
        taken = report.take(_words(line.text[len(writer) :]), has_prefix=bool(writer))
        if not report.is_open:
            del self._open[report.writer]
        return taken


def _words(text: str) -> str:
    return text.strip().removeprefix("\\t")


def _is_exception(words: str) -> bool:
    found = _EXCEPTION.match(words)
    return found is not None and found["exception"].endswith(("Exception", "Error"))
