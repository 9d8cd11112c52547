"""Reads uncaught Java exceptions and ANRs."""

import re
from dataclasses import dataclass

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.frames import JAVA_FRAME, java_frame
from pytest_arthook.crashes.lines import LOGGED, Line, ids_in, may_be_same
from pytest_arthook.crashes.model import Crash, Kind

_CLASS = (
    r"(?P<exception>(?:[A-Za-z_$][\w$]{0,99}\.){1,20}[A-Za-z_$][\w$]{0,199})(?::\s*(?P<cause>.*))?$"
)
_PROCESS = r"Process: (?P<process>[^\s,]+)"
_PID = r"PID: (?P<pid>\d{1,9})"
_STUDIO_LINK = r"(?: \((?:Ask Gemini|Ask Studio Bot|Fix with AI|Explain with AI)\))"
_BEGINNINGS: list[tuple[Kind, re.Pattern[str]]] = [
    (
        "java",
        re.compile(rf"FATAL EXCEPTION(?: IN SYSTEM PROCESS)?: ?(?P<thread>.*?){_STUDIO_LINK}?$"),
    ),
    ("anr", re.compile(r"\bANR in (?P<process>[A-Za-z]\w*[.:_][\w.:]+|system\b)")),
    ("java", re.compile(r"(?<=// )CRASH: (?P<process>\S+) \(pid (?P<pid>\d{1,9})\)")),
    # DropBox
    ("java", re.compile(r"^[\d: -]{0,20}(?:system_server|system_app|data_app)_crash \(")),
    ("anr", re.compile(r"^[\d: -]{0,20}(?:system_server|system_app|data_app)_anr \(")),
    # Play Console and crash reporters
    (
        "java",
        re.compile(rf'^(?:Exception(?: in thread "(?P<thread>.*?)")?|Fatal Exception:) {_CLASS}'),
    ),
    ("java", re.compile(r"^Crash type: 'java'")),
    ("anr", re.compile(r"^Crash type: 'anr'")),
]
_SUBJECT = re.compile(
    r"^Subject: (?P<cause>.*(?:timed out|executing service|Broadcast of|did not then call).*)"
)
# These begin a crash only where none is being read: its first lines were cut off.
_LATE_BEGINNINGS: list[tuple[Kind, re.Pattern[str]]] = [
    ("java", re.compile(rf"{_PROCESS}, {_PID}")),
    ("anr", _SUBJECT),
    # Play Console and Crashlytics
    ("anr", re.compile(r'^"?(?P<thread>main)(?:" | \([\w ]+\): ?)tid=1 [\w =]+$')),
]
_FACTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_PROCESS}(?:, {_PID})?$",
        _PID,
        r"----- pid (?P<pid>\d{1,9}) at",
        r"pid: (?P<pid>\d{1,9})(?:, tid: (?P<tid>\d{1,9}), name: (?P<thread>.{0,80}?))?"
        r" {1,4}>>> (?P<process>\S+) <<<",
        r"Cmd line: (?P<process>\S+)",
        r"(?:Reason|Subject): (?P<cause>.*)",
    )
]
_TRACES = re.compile(r"----- pid \d{1,9} at ")
_TRACES_ALONE = "no heading says why these stacks were taken: `kill -3` writes the same as an ANR"
_EXCEPTION = re.compile(_CLASS)
_RUNTIME_ERROR = re.compile(
    r"(?:.*[ \t])?E[/ ] ?AndroidRuntime(?: ?\([ \d]+\))?:|.*AndroidRuntime .* E "
)
_SECOND_LINE = re.compile(r"\b(?:Process|PID): ")
_REPORT_ENDS = re.compile(r"Caused by|Suppressed:|\.\.\. \d+ more|={40}|----- end \d")
_IN_THREAD_DUMP = re.compile(r"[|-] |native: |#\d\d ")
# Sentry leaves out the brackets where it knows no file.
_FRAME_WITH_NO_FILE = re.compile(r"at ([\w$.]{1,500}\.[\w$<>-]{1,200})()$")
_SENTRYS_ANR = "io.sentry.android.core.ApplicationNotResponding"
# LSPosed and its forks log this from a hook on Thread.dispatchUncaughtException.
_UNCAUGHT = re.compile(
    r"Crash unexpectedly:(?: (?P<exception>[\w$.]{1,500})(?::\s*(?P<cause>.*))?)?$"
)
_XPOSED_BRIDGE = re.compile(r"(?i)(?:posed|vector)\w{0,9}-?bridge")
_ANDROID_FRAME = re.compile(r"androidx?\.|com\.android\.internal\.|dalvik\.")
# A heading with no stack must not adopt some later one. An ANR's follows pages of statistics.
MAX_LINES_BEFORE_STACK = {"java": 200, "anr": 2000}
MAX_LINES_BEFORE_A_PASTE = 60


@dataclass
class _Report(Draft):
    is_open: bool = True
    frames_have_prefix: bool = False
    in_main_thread: bool = False
    # With other text before it and no heading, it could be any program's stack.
    needs_android_frame: bool = False
    needs_frames: bool = False
    lines_waited: int = 0
    last_words: str = ""
    echoes: bool = False

    def take(self, words: str, *, has_prefix: bool) -> bool:
        frame = JAVA_FRAME.match(words) or (not self.writer and _FRAME_WITH_NO_FILE.match(words))
        # Recursion repeats frames too, so another line has to show that all come twice.
        if words == self.last_words and (self.echoes or _EXCEPTION.match(words)):
            self.echoes, self.last_words = True, ""
            return True
        self.last_words = words
        if frame and (self.kind == "java" or self.in_main_thread):
            self.add_frame(java_frame(frame))
            self.frames_have_prefix = has_prefix
            return True
        if self.in_main_thread and _IN_THREAD_DUMP.match(words):
            return True
        # The monkey gives a native crash the same heading, and then its dump.
        self.needs_frames |= (is_native := words.startswith("Short Msg: Native crash"))
        if self.frames or is_native or _REPORT_ENDS.match(words):
            self.is_open = False
            return False
        self.lines_waited += 1
        self.is_open = self.lines_waited < MAX_LINES_BEFORE_STACK[self.kind]
        if self.kind == "anr" and words.startswith('"'):
            self.is_open &= not self.in_main_thread or words.startswith('"main"')
            self.in_main_thread = words.startswith('"main"')
        return self.take_fact(words)

    def take_fact(self, words: str) -> bool:
        patterns = [*_FACTS, _EXCEPTION] if self.kind == "java" else _FACTS
        found = next(filter(None, (pattern.match(words) for pattern in patterns)), None)
        if found and "exception" not in self.facts:
            self.note_match(found)
            # The stacks that follow are another process's.
            pid = real_id(found.groupdict().get("pid"))
            self.is_open &= pid in (None, self.facts.get("pid"))
        return found is not None

    def note_match(self, found: re.Match[str]) -> None:
        named = found.groupdict()
        self.note(**{**named, "pid": real_id(named.get("pid")), "tid": real_id(named.get("tid"))})

    def finish(self) -> Crash | None:
        if self.needs_frames and not self.frames:
            return None
        symbols = (frame.symbol or "" for frame in self.frames)
        if self.needs_android_frame and not any(map(_ANDROID_FRAME.match, symbols)):
            return None
        if self.kind == "java":
            pid, tid = ids_in(self.writer, self.facts.get("pid"))
            self.note(pid=pid, tid=tid)
        return super().finish()


class JavaReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._open: dict[str, _Report] = {}
        self._writers_seen: set[str] = set()
        # The lines so far, while none of them is a log's.
        self._preamble: list[str] | None = []

    @property
    def awaits_a_stack(self) -> bool:
        return "" in self._open and not self._open[""].frames

    def read(self, line: Line) -> bool:
        if self._begin(line, _BEGINNINGS) or self._begin_uncaught(line):
            return True
        if self._go_on(line):
            return True
        if any(line.text.startswith(writer) for writer in self._open):
            return False
        return self._begin(line, _LATE_BEGINNINGS) or self._begin_with_no_heading(line)

    def _begin(self, line: Line, beginnings: list[tuple[Kind, re.Pattern[str]]]) -> bool:
        for kind, pattern in beginnings:
            if found := pattern.search(line.text):
                preamble = self._preamble if found.re is _SUBJECT else None
                report = self._open_report(kind, line.writer_before(found.start()), line)
                for earlier in preamble or ():
                    report.take_fact(earlier)
                report.note_match(found)
                report.in_main_thread = kind == "anr" and "thread" in report.facts
                return True
        return False

    def _begin_uncaught(self, line: Line) -> bool:
        if (found := _UNCAUGHT.search(line.text)) is None:
            return False
        writer = line.writer_before(found.start())
        if not (_XPOSED_BRIDGE.search(writer) if writer else found["exception"]):
            return False
        report = self._open_report("java", writer, line)
        report.note_match(found)
        # Its tag shows that a framework was loaded.
        report.lines_before = (line.text,)
        # Android prints nothing at all of an exception that an unknown host caused.
        if not found["exception"]:
            del self._open[writer]
        return True

    def _begin_with_no_heading(self, line: Line) -> bool:
        """Caught exceptions are logged too, so it takes the runtime's own tag, or a bare paste."""
        if self._begin_bare_paste(line):
            return True
        tagged = _RUNTIME_ERROR.match(line.text, 0, 160) if "AndroidRuntime" in line.text else None
        if tagged is None or (writer := tagged[0].rstrip()) in self._writers_seen:
            return False
        words = _words(line.text[tagged.end() :])
        if not (_is_exception(words) or JAVA_FRAME.match(words)):
            return False
        return self._open_report("java", writer, line).take(words, has_prefix=True)

    def _begin_bare_paste(self, line: Line) -> bool:
        if (preamble := self._preamble) is None:
            return False
        if _TRACES.match(line.text):
            report = self._open_report("anr", "", line)
            report.needs_frames = True
            report.note(notes=(_TRACES_ALONE,))
            return report.take_fact(line.text)
        if line.text.startswith(_SENTRYS_ANR):
            report = self._open_report("anr", "", line)
            report.note(cause=line.text.partition(": ")[2])
            report.in_main_thread = True
            return True
        if not _is_exception(line.text):
            preamble.append(line.text)
            is_log = line.second_of_day is not None or LOGGED.search(line.text)
            if is_log or len(preamble) > MAX_LINES_BEFORE_A_PASTE:
                self._preamble = None
            return False
        report = self._open_report("java", "", line)
        report.needs_android_frame = bool(preamble)
        for words in (*preamble, line.text):
            if words is line.text or not _EXCEPTION.match(words):
                report.take_fact(words)
        return True

    def _open_report(self, kind: Kind, writer: str, line: Line) -> _Report:
        report = _Report(kind, writer)
        self._preamble = None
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
        self._follow_prefix(line)
        writer = max(filter(line.text.startswith, self._open), key=len, default="")
        # Android Studio gives a prefix to the first line of a message alone.
        report = self._open[writer] if writer else next(reversed(self._open.values()))
        if not writer and report.frames_have_prefix:
            return False
        taken = report.take(_words(line.text[len(writer) :]), has_prefix=bool(writer))
        if not report.is_open:
            del self._open[report.writer]
        return taken

    def _follow_prefix(self, line: Line) -> None:
        """A heading's prefix can differ from that of the lines after it."""
        report = next(reversed(self._open.values()))
        if report.last_words or not (found := _SECOND_LINE.search(line.text)):
            return
        writer = line.writer_before(found.start())
        if writer and writer not in self._open and may_be_same(report.writer, writer):
            self._open[writer] = self._open.pop(report.writer)
            self._writers_seen.add(writer)
            report.writer = writer


def _words(text: str) -> str:
    return text.strip().removeprefix("\\t")


def _is_exception(words: str) -> bool:
    found = _EXCEPTION.match(words)
    return found is not None and found["exception"].endswith(("Exception", "Error"))
