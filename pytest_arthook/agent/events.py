"""Reads the agent's JSON lines, which share standard output with whatever a build prints."""

import json
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_arthook.agent.launch import AgentProcess
from pytest_arthook.agent.target import Target
from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceError, DeviceTimeout
from pytest_arthook.results.outcome import Ending, Outcome

PROTOCOL_VERSION = 1
EVENT_START = '{"arthook":'
# A scenario adds events of its own to these.
OF_EVERY_AGENT = ("start", "ready", "doubt", "evidence", "stalled", "end")
KEPT_OUTPUT_LINES = 2000
# A VM with no boot image, or one that first compiles its dex, is slow to say anything.
START_TIMEOUT_S = 120
# Past the stall limit, so that the agent's watchdog, which has the Java stacks, speaks first.
WATCHDOG_GRACE_S = 5
# The watchdog beats twice a second. After this much silence, the device is asked why.
LOOK_AFTER_S = 2


@dataclass(frozen=True)
class Event:
    name: str
    fields: Mapping[str, Any]

    def text(self, key: str) -> str:
        return str(self.fields.get(key, ""))

    def number(self, key: str) -> int:
        return int(self.fields[key])

    def ending(self) -> Ending:
        return Ending(
            Outcome(self.text("outcome")),
            self.text("detail"),
            exception=self.text("exception") or None,
            java_stack=self.text("stack"),
            thread=self.text("thread"),
        )


@dataclass
class Transcript:
    events: list[Event] = field(default_factory=list)
    output: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_OUTPUT_LINES))
    pid: int | None = None
    status: int | None = None
    # The process was still there when the reading stopped: past the deadline, or silent.
    timed_out: bool = False
    frozen: bool = False
    # For a while it, its device or the whole job was stopped from outside.
    was_stopped: bool = False
    # Of a long event, as far as it has come.
    parts: list[str] = field(default_factory=list)

    def named(self, *names: str) -> list[Event]:
        return [event for event in self.events if event.name in names]

    def last(self, *names: str) -> Event | None:
        return next((event for event in reversed(self.events) if event.name in names), None)


def listen(process: AgentProcess, target: Target, transcript: Transcript) -> None:
    """Fills the transcript, which keeps what was heard even if the device is then lost."""
    silent_until, stopped_before_s = clock.now() + START_TIMEOUT_S, clock.stopped_s()
    gives_up_at = silent_until
    while (left_s := min(silent_until, target.deadline) - clock.now()) > 0:
        if target.cancelled.is_set():
            raise KeyboardInterrupt
        try:
            line = process.read_line(min(left_s, LOOK_AFTER_S))
        except DeviceTimeout:
            if _is_stopped(target, process.pid):
                transcript.was_stopped = True
                later = min(clock.now() + target.stall_s + WATCHDOG_GRACE_S, gives_up_at)
                silent_until = max(silent_until, later)
            continue
        transcript.was_stopped |= clock.stopped_s() > stopped_before_s
        if line is None:
            return
        if event := _take(line, target, transcript):
            stall_s = 0 if event.name == "stalled" else target.stall_s
            silent_until = clock.now() + stall_s + WATCHDOG_GRACE_S
            gives_up_at = silent_until + START_TIMEOUT_S
    transcript.frozen = silent_until <= target.deadline or transcript.last("stalled") is not None
    transcript.timed_out = not transcript.frozen


def _is_stopped(target: Target, pid: int) -> bool:
    """The process, as by SIGSTOP, or all of the device."""
    try:
        said = target.device.shell(f"cat /proc/{pid}/stat", check=False, timeout_s=LOOK_AFTER_S)
    except DeviceTimeout:
        return True
    return said.stdout.rpartition(") ")[2].startswith(("T", "t"))


def _take(line: str, target: Target, transcript: Transcript) -> Event | None:
    """A build can print text with no line end of its own, so an event may follow some."""
    printed, start, rest = line.partition(EVENT_START)
    try:
        fields = json.loads(start + rest)
        version, event = fields.pop("arthook"), Event(fields.pop("event"), fields)
    except (ValueError, KeyError):
        transcript.output.append(line)
        return None
    if version != PROTOCOL_VERSION:
        raise DeviceError(target.device.name, f"the agent speaks version {version}")
    if printed:
        transcript.output.append(printed)
    if event.name == "part":
        transcript.parts.append(event.text("text"))
        if event.fields["is_last"]:
            whole, transcript.parts = "".join(transcript.parts), []
            return _take(whole, target, transcript)
    elif event.name != "alive":
        transcript.events.append(event)
    return event
