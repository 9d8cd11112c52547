"""Reads the agent's JSON lines, which share standard output with whatever a build prints."""

import json
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from pytest_arthook.core.errors import DeviceError, DeviceTimeout
from pytest_arthook.stress.launch import AgentProcess
from pytest_arthook.stress.target import Target

Event = dict[str, Any]

PROTOCOL_VERSION = 1
EVENT_START = '{"arthook":'
KEPT_OUTPUT_LINES = 2000
# A VM with no boot image, or one that first compiles its dex, is slow to say anything.
START_TIMEOUT_S = 120
# Past the stall limit, so that the agent's watchdog, which has the Java stacks, speaks first.
WATCHDOG_GRACE_S = 5


@dataclass
class Transcript:
    events: list[Event] = field(default_factory=list)
    output: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_OUTPUT_LINES))
    pid: int | None = None
    status: int | None = None
    # The process was still there when the reading stopped: past the deadline, or silent.
    timed_out: bool = False
    frozen: bool = False

    def named(self, *names: str) -> list[Event]:
        return [event for event in self.events if event["event"] in names]

    def last(self, *names: str) -> Event | None:
        return next((event for event in reversed(self.events) if event["event"] in names), None)


def listen(process: AgentProcess, target: Target, transcript: Transcript) -> None:
    """Fills the transcript, which keeps what was heard even if the device is then lost."""
    silent_until = time.monotonic() + START_TIMEOUT_S
    while (left_s := min(silent_until, target.deadline) - time.monotonic()) > 0:
        try:
            line = process.read_line(left_s)
        except DeviceTimeout:
            continue
        if line is None:
            return
        printed, event = _split(line)
        if printed or event is None:
            transcript.output.append(printed)
        if event is None:
            continue
        if event["arthook"] != PROTOCOL_VERSION:
            raise DeviceError(target.device.name, f"the agent speaks version {event['arthook']}")
        if event["event"] != "alive":
            transcript.events.append(event)
        stall_s = 0 if event["event"] == "stalled" else target.stall_s
        silent_until = time.monotonic() + stall_s + WATCHDOG_GRACE_S
    transcript.frozen = silent_until <= target.deadline or transcript.last("stalled") is not None
    transcript.timed_out = not transcript.frozen


def _split(line: str) -> tuple[str, Event | None]:
    """What the build printed with no line end of its own, and the event after it."""
    printed, start, rest = line.partition(EVENT_START)
    try:
        event: Event = json.loads(start + rest)
    except ValueError:
        return line, None
    return (printed, event) if "event" in event else (line, None)
