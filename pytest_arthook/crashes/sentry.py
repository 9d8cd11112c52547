"""Reads the two texts in which Sentry shows a native crash: the whole report, and the raw stack."""

import re
from dataclasses import dataclass, field, replace

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.frames import TABLE_ROW, table_frame
from pytest_arthook.crashes.lines import Line
from pytest_arthook.crashes.model import Crash, InlinedCall

_VERSION = re.compile(r"Report Version: \d+$")
_SIGNAL = re.compile(r"Exception Type: +\w+ \((?P<signal>SIG[A-Z]+)\)$")
_RAW_HEADING = re.compile(r"(?P<signal>SIG[A-Z]{3,6}): (?P<cause>.+)")
_CODE = re.compile(r"Exception Codes: +(?P<code>\w+)(?: at 0x(?P<address>[0-9a-fA-F]{1,16}))?")
_THREAD = re.compile(r"Thread (?P<tid>\d{1,9})(?: name: (?P<name>.*?))?(?P<crashed> Crashed:)?$")
_MESSAGE_FOLLOWS = "Application Specific Information:"
_REGISTER = re.compile(r"\$?(\w{2,6}): 0x([0-9a-f]{1,16})\b")
_ANR = re.compile(r"(?:Background )?ANR\b|Application Not Responding")
_INLINED = "[inlined] "


@dataclass
class _Event(Draft):
    is_raw: bool = False
    in_crashed_thread: bool = False
    awaits_message: bool = False
    registers: dict[str, int] = field(default_factory=dict)
    inlined: list[InlinedCall] = field(default_factory=list)

    def take(self, text: str) -> bool:
        if (row := TABLE_ROW.match(text)) and (row[1] or self.is_raw):
            if self.in_crashed_thread:
                self._take_row(row)
        elif self.is_raw:
            return False
        elif thread := _THREAD.match(text):
            self.in_crashed_thread = bool(thread["crashed"]) and not self.frames
            if self.in_crashed_thread:
                self.note(tid=real_id(thread["tid"]), thread=thread["name"])
        elif found := _SIGNAL.match(text):
            self.note(signal=found["signal"])
        elif found := _CODE.match(text):
            address = int(found["address"], 16) if found["address"] else None
            self.note(code=found["code"], fault_addr=address)
        elif self.awaits_message:
            self.note(cause=text)
        elif _REGISTER.match(text):
            self.registers.update((name, int(value, 16)) for name, value in _REGISTER.findall(text))
        elif text != _MESSAGE_FOLLOWS:
            return False
        self.awaits_message = text == _MESSAGE_FOLLOWS
        return True

    def _take_row(self, row: re.Match[str]) -> None:
        frame = table_frame(row)
        if (name := frame.symbol or "").startswith(_INLINED):
            self.inlined.append(InlinedCall(name.removeprefix(_INLINED), frame.file, frame.line))
        else:
            self.add_frame(replace(frame, inlined=tuple(self.inlined)))
            self.inlined.clear()

    def finish(self) -> Crash | None:
        if "signal" not in self.facts and _ANR.match(self.facts.get("cause", "")):
            self.kind = "anr"
        elif not self.frames and (self.is_raw or "signal" not in self.facts):
            return None
        self.note(registers=self.registers)
        return super().finish()


class SentryReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._open: _Event | None = None

    def read(self, line: Line) -> bool:
        text = line.text
        if self._open is not None and (text == "EOF" or self._open is not self._drafts[-1]):
            self._open = None
        if _VERSION.match(text):
            self._begin(_Event("native", ""))
            return True
        if self._begins_a_cut_report(text):
            self._begin(_Event("native", ""))
        if self._open is not None:
            if self._open.take(text):
                return True
            if self._open.is_raw:
                self._open = None
        if raw := _RAW_HEADING.match(text):
            self._begin(_Event("native", "", raw.groupdict(), is_raw=True, in_crashed_thread=True))
        return raw is not None

    def _begins_a_cut_report(self, text: str) -> bool:
        event = self._open
        if _SIGNAL.match(text):
            return event is None or "signal" in event.facts or bool(event.frames)
        thread = _THREAD.match(text)
        return bool(thread and thread["crashed"]) and (event is None or event.is_raw)

    def _begin(self, event: _Event) -> None:
        self._open = event
        self._drafts.append(event)
