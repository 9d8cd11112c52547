"""Reads debuggerd's dumps and the `Fatal signal` line that comes before each."""

import re
from dataclasses import dataclass, field

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.frames import (
    LOST_NUMBER,
    NATIVE_FRAME,
    SHORT_FRAME,
    TABLE_ROW,
    native_frame,
)
from pytest_arthook.crashes.lines import Line, identity, is_fatal, may_be_same, numbers_in
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.signals import code_name

BANNER = r"(?:\\?\*){3}(?: (?:\\?\*){3}){3}"
SIGNAL_WORDS = r"[Ss]ignal[: ]{1,3}\d{1,3} ?\(SIG"
# Crash reporters print it again with their own punctuation.
_SIGNAL = (
    r"[Ss]ignal[: ]{1,3}\d{1,3} ?\((?P<signal>SIG\w+)\), ?[Cc]ode[: ]{1,3}(?P<number>-?\d{1,4})"
    r"(?: ?\((?P<code>\w+|\?)[^)]*\))?"
    r"(?:, ?[Ff]ault ?[Aa]ddr(?:ess)?[: ]{1,3}(?:(?:0x)?(?P<address>[0-9a-f]{1,16})\b|-+))?"
)
_FATAL = re.compile(
    rf"Fatal {_SIGNAL}(?: in tid (?P<tid>\d{{1,9}}) \((?P<thread>.{{0,40}}?)\)"
    r"(?:, pid (?P<pid>\d{1,9}) \((?P<process>.*)\)|$))?"
)
_REGISTER = r"\b([xr]\d\d?|[re](?:[abcd]x|[sd]i|[bsi]p)|s[pl]|lr|pc|ip|fp) {1,4}([0-9a-f]{8,16})\b"
# What a dump says, in its order. A line from an earlier part begins the next dump.
_PARTS = {
    "banner": re.compile(BANNER),
    "header": re.compile(r"(?P<name>Build fingerprint|ABI|Timestamp): (?P<value>'.*'|\d{4}-.*)$"),
    "reporter's header": re.compile(r"^(?P<name>osVersion|cmdline): (?P<value>.*)"),
    "page size": re.compile(r"Page size: (?P<value>\d{1,9}) bytes"),
    "thread name": re.compile(r"^threadName: (?P<value>.*)"),
    "process": re.compile(
        r"\bpid: (?P<pid>\d{1,9}), (?:ppid: \d+, )?tid: (?P<tid>\d{1,9})"
        r"(?=, name: |\s+>>>)(?:, name: (?P<thread>.{0,80}?))?"
        r"(?:\s{1,8}>>> ?(?P<process>.{0,300}?) ?(?:<<<|$)|$)"
    ),
    "signal": re.compile(rf"\b{_SIGNAL}"),
    "reporter's signal": re.compile(
        r"^Crashed: .{0,80}?\b(?P<signal>SIG[A-Z]+)(?: +0x(?P<address>[0-9a-f]{1,16})\b)?"
    ),
    "abort": re.compile(r"Abort message: '(?P<value>.*?)'?$"),
    "cause": re.compile(r"\bCause: (?P<value>.*)"),
    "frame": NATIVE_FRAME,
    "reporter's frame": SHORT_FRAME,
    "registers": re.compile(rf"{_REGISTER}(?: +\w+ +[0-9a-f]{{8,16}}\b)"),
    "backtrace": re.compile(r"(?<!\S)backtrace:$"),
    "threads": re.compile(r"--- --- --- ---"),
    "end": re.compile(
        r"(?<!\S)(?:stack:$|(?:de)?allocated by thread|memory near|memory map|open files:)"
    ),
    "thread dump": re.compile(r'"[^"]{0,80}".{0,30} (?:sysTid|tid)=\d'),
}
_HEADERS = {
    "Build fingerprint": "fingerprint",
    "ABI": "abi",
    "Timestamp": "timestamp",
    "osVersion": "fingerprint",
    "cmdline": "process",
}
_LEVEL = re.compile(r"(?<![\w-])[VDIWE](?![\w-])")


@dataclass
class _Dump(Draft):
    parts_seen: set[str] = field(default_factory=set)
    registers: dict[str, int] = field(default_factory=dict)
    last_part: str = ""
    last_words: str = ""
    last_frame_number: int = -1
    last_was_a_row: bool = False
    echoes: bool = False

    def is_other_thread(self, found: re.Match[str]) -> bool:
        """A process dies once, so this holds even where Markdown has eaten the dashes."""
        pid, tid = real_id(found["pid"]), real_id(found["tid"])
        is_this_process = pid is not None and pid == self.facts.get("pid")
        return is_this_process and tid != self.facts.get("tid") and "frame" in self.parts_seen

    def is_followed_by(self, part: str) -> bool:
        """Whether such a line cannot be this dump's."""
        seen = self.parts_seen
        if part == "banner":
            return bool(seen - {"banner", "header"})
        if part == "signal":
            # Some devices print one for every thread: the signal that stopped it for the dump.
            return bool(seen & {"signal", "frame"}) and self.last_part != "threads"
        if "threads" in seen:
            return False
        if part in ("header", "process"):
            return bool(seen & {"signal", "frame"}) or (part == "process" and part in seen)
        return part == "backtrace" and {"backtrace", "frame"} <= seen

    def take(self, part: str, found: re.Match[str]) -> None:
        if self.parts_seen & {"threads", "end"}:
            pass
        elif part == "header":
            self.note(**{_HEADERS[found["name"]]: found["value"].strip("'")})
        elif part in ("process", "signal"):
            _note_named(self, found)
        elif part == "abort":
            self.note(abort_message=found["value"])
        elif part == "page size":
            self.note(page_size=int(found["value"]))
        elif part == "thread name":
            self.note(thread=found["value"])
        elif part == "cause":
            self.note(cause=found["value"])
        elif part == "registers" and "frame" not in self.parts_seen:
            pairs = re.findall(_REGISTER, found.string[found.start() :])
            self.registers.update((name, int(value, 16)) for name, value in pairs)
        elif part == "backtrace":
            # An abort message can quote a stack.
            self.frames.clear()
            self.last_frame_number = -1
        elif part == "frame":
            self._take_frame(found)
        # Android 15 can print memory before the backtrace.
        if part != "end" or self.frames:
            self.parts_seen.add(part)
        self.last_part, self.last_was_a_row = part, found.re is TABLE_ROW

    def _take_frame(self, found: re.Match[str]) -> None:
        number = max(self.last_frame_number + 1, 1) if found[1] == LOST_NUMBER else int(found[1])
        # Play Console numbers every frame 0.
        if number > self.last_frame_number or self.last_frame_number == 0:
            self.add_frame(native_frame(found))
            self.last_frame_number = number
        elif number == 0:
            self.parts_seen.add("end")

    def finish(self) -> Crash | None:
        telling = {"pid", "signal", "abort_message", *(self.parts_seen & {"process"})}
        if not self.frames and not self.facts.keys() & telling:
            return None
        self.note(registers=self.registers)
        return super().finish()


class NativeReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._by_writer: dict[str, _Dump] = {}
        self._latest: _Dump | None = None
        # Writers that are printing the stacks of live threads, as on SIGQUIT.
        self._dumping_threads: set[str] = set()
        # Up to Android 7, only its prefix gives the pid of a `Fatal signal` line.
        self.pids_by_tid: dict[int | None, int] = {}

    def read(self, line: Line) -> bool:
        if fatal := _FATAL.search(line.text):
            draft = Draft("native", line.writer_before(fatal.start()))
            if not (fatal["tid"] or _may_be_libc(draft.writer)):
                return False
            _note_named(draft, fatal)
            draft.note(logged_at=line.second_of_day)
            self._drafts.append(draft)
            if (tid := draft.facts.get("tid")) and (ids := numbers_in(draft.writer)[-2:]):
                self.pids_by_tid[tid] = ids[0] if ids[-1] == tid else ids[-1]
            return True
        # The first, as an abort message can quote anything.
        matches = [(part, m) for part, each in _PARTS.items() if (m := each.search(line.text))]
        if (row := TABLE_ROW.match(line.text)) and row[1] and self._takes_rows(row):
            matches = [("frame", row)]
        if not matches:
            return False
        part, found = min(matches, key=lambda match: match[1].start())
        part = part.removeprefix("reporter's ")
        writer = line.writer_before(found.start())
        if part == "thread dump":
            self._dumping_threads.add(writer)
            return False
        if writer.endswith("native:") or (part == "frame" and writer in self._dumping_threads):
            return False
        dump, words = self._dump_of(writer), line.text[found.start() :]
        if dump is not None and words == dump.last_words and (part != "frame" or dump.echoes):
            dump.echoes = True
            return True
        if dump is not None and part == "process" and dump.is_other_thread(found):
            part = "threads"
        if dump is None or dump.is_followed_by(part):
            # Prose has numbers before a library's name too, but does not count from 0.
            if not can_begin(part, writer) or (found.re is SHORT_FRAME and found[1].strip("0")):
                return False
            dump = _Dump("native", writer)
            self._drafts.append(dump)
        if part in ("banner", "signal", "backtrace"):
            self._dumping_threads.discard(writer)
        dump.take(part, found)
        dump.note(logged_at=line.second_of_day)
        dump.last_words = words
        self._by_writer[identity(writer)] = self._latest = dump
        return True

    def _takes_rows(self, row: re.Match[str]) -> bool:
        """Other tables have a number, a word and an address too."""
        latest = self._latest
        is_going_on = latest is not None and latest.last_was_a_row and row[1] != "0"
        return is_going_on or (
            row[1] == "0" and row["module"].endswith((".so", ".oat", "<unknown>"))
        )

    def _dump_of(self, writer: str) -> _Dump | None:
        """A line with no prefix goes on from the last, and a first line may have lost its start."""
        latest = self._latest
        if latest is not None and not writer:
            return latest
        if dump := self._by_writer.get(identity(writer)):
            return dump
        if latest is not None and len(latest.parts_seen) == 1:
            return latest if may_be_same(latest.writer, writer) else None
        return None


def can_begin(part: str, writer: str) -> bool:
    """Healthy processes log stacks too, but not at the fatal level."""
    if part in ("frame", "backtrace"):
        return not writer or is_fatal(writer)
    return part in ("banner", "header", "process", "signal", "abort", "registers")


def _may_be_libc(writer: str) -> bool:
    """A program that catches a signal and carries on may log the same words under its own tag."""
    return is_fatal(writer) or "libc" in writer or _LEVEL.search(writer) is None


def _note_named(draft: Draft, found: re.Match[str]) -> None:
    named = found.groupdict()
    draft.note(pid=real_id(named.get("pid")), tid=real_id(named.get("tid")))
    draft.note(thread=named.get("thread"), process=named.get("process"))
    if signal := named.get("signal"):
        code = named.get("code")
        if code in (None, "?") and named.get("number"):
            code = code_name(signal, int(named["number"]))
        draft.note(signal=signal, code=code)
        draft.note(fault_addr=int(named["address"], 16) if named["address"] else None)
