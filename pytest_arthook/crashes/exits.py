"""Reads `dumpsys activity exit-info`, in which Android 11 and later list why processes ended."""

import re
from dataclasses import dataclass, field

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.lines import Line
from pytest_arthook.crashes.model import Crash, Kind
from pytest_arthook.crashes.signals import FATAL_SIGNALS

# Only at a line's start: an app that logs why it ended last time has not crashed now.
_ENTRY = re.compile(r"ApplicationExitInfo(?: #\d|\()|timestamp=")
# Versions differ in how many fields share a line.
_FIELD_FIRST = re.compile(
    r"(?:pid|\w{1,9}Uid|user|process|(?:sub)?reason|status|importance|[pr]ss|description|state)="
)
_FIELD = re.compile(
    r"\b(?:timestamp=(?P<timestamp>[\d: .-]{19,23})|pid=(?P<pid>\d{1,9})|process=(?P<process>\S+)"
    r"|reason=\d{1,2} \((?P<reason>[A-Z _(]{1,40})\)|status=(?P<status>\d{1,3})"
    r"|description=(?P<description>.*?)(?= state=|$))"
)
_KINDS: dict[str, Kind] = {
    "APP CRASH(EXCEPTION": "java",
    "APP CRASH(NATIVE": "native",
    "SIGNALED": "native",
    "ANR": "anr",
}


@dataclass
class _Exit(Draft):
    fields: dict[str, str] = field(default_factory=dict)

    def finish(self) -> Crash | None:
        fields = self.fields
        signal = FATAL_SIGNALS.get(int(fields.get("status", 0))) if self.kind == "native" else None
        if fields["reason"] == "SIGNALED" and signal is None:
            return None
        # Not as its timestamp, which must equal that of the same crash's tombstone.
        when = f" at {fields['timestamp'].strip()}" if "timestamp" in fields else ""
        note = f"Android recorded this exit{when} with no stack; `adb bugreport` may have one"
        self.note(pid=real_id(fields.get("pid")), process=fields.get("process"), signal=signal)
        if (description := fields.get("description", "").strip()) not in ("crash", "null"):
            self.note(cause=description)
        self.note(notes=(note,))
        return super().finish()


class ExitReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._fields: dict[str, str] = {}

    def read(self, line: Line) -> bool:
        begins = _ENTRY.match(line.text)
        if not (begins or _FIELD_FIRST.match(line.text)):
            self._fields = {}
            return False
        found = {
            each.lastgroup or "": each[each.lastindex or 0] for each in _FIELD.finditer(line.text)
        }
        if begins or found.keys() & self._fields.keys():
            self._fields = {}
        self._fields.update(found)
        if kind := _KINDS.get(found.get("reason", "")):
            self._drafts.append(_Exit(kind, "", fields=self._fields))
        return True
