"""Keeps a replay waiting at its site, so that a debugger can be attached. Hold.java waits."""

import json
import os
import secrets
import select
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from pytest_arthook.agent.debuggers import how_to_attach
from pytest_arthook.agent.events import EVENT_START, KEPT_OUTPUT_LINES
from pytest_arthook.agent.launch import AgentProcess, Launch
from pytest_arthook.agent.target import Target
from pytest_arthook.core import clock, progress
from pytest_arthook.core.errors import DeviceError, DeviceTimeout
from pytest_arthook.core.text import printable
from pytest_arthook.devices.device import HOME, Device
from pytest_arthook.results.outcome import Ending, Outcome

# A replay pauses at its site once for each action of its rival, and again if that proved nothing.
MAX_PAUSES = 16
LOOK_EVERY_S = 0.1
_HELD = f'{EVENT_START}1,"event":"held"'


class Hold:
    """A launcher. Its `seconds` are for all the pauses of a replay, and count from the first."""

    def __init__(self, target: Target, seconds: float) -> None:
        self.seconds = seconds
        self.deadline: float | None = None
        self._is_over = False
        self._target = target

    def covers(self, launch: Launch) -> bool:
        """A control run has no probes."""
        return bool(launch.probes) and not self._is_over

    def note(self, ending: Ending) -> None:
        """After a pause that ended otherwise than well, any more only confirm or repeat that."""
        self._is_over |= self.deadline is not None and ending.outcome is not Outcome.PASSED

    @contextmanager
    def __call__(self, device: Device, launch: Launch) -> Iterator[AgentProcess]:
        if not self.covers(launch):
            with self._target.launcher(device, launch) as process:
                yield process
            return
        folder = f"{HOME}/hold-{secrets.token_hex(4)}"
        gates = [f"{folder}/{number}" for number in range(MAX_PAUSES)]
        # The agent's own deadline only matters if this process is killed.
        millis = int(self.seconds * 1000) + 1000
        settings = {
            **launch.settings,
            "hold_gates": ",".join(gates),
            "hold_ms": str(millis),
            # Stepping in a debugger is no hang.
            "stall_ms": str(int(launch.settings["stall_ms"]) + millis),
        }
        try:
            device.shell(f"mkdir -p {folder}; for gate in {' '.join(gates)}; do : > $gate; done")
            with self._target.launcher(device, replace(launch, settings=settings)) as process:
                yield HeldProcess(process, self, device, gates)
        finally:
            with suppress(DeviceError):
                device.shell(["rm", "-rf", folder])

    def announce(self, pid: int) -> float | None:
        """Tells the user of a pause, and gives the time at which it ends, if any is left."""
        again = "" if self.deadline is None else " again"
        self.deadline = self.deadline or clock.now() + self.seconds
        if (left_s := self.deadline - clock.now()) <= 0:
            return None
        lines = [
            f"the VM is waiting at the site{again}, before the rival acts. It is process {pid} on "
            f"{self._target.device.name}.",
            *how_to_attach(self._target, pid),
            f"Enter lets it go on, and Ctrl-C ends it. It goes on by itself in {left_s:.0f} s.",
        ]
        progress.say(printable("\n".join(lines)))
        return self.deadline


class HeldProcess:
    def __init__(
        self, process: AgentProcess, hold: Hold, device: Device, gates: Sequence[str]
    ) -> None:
        self._process, self._hold, self._device, self._gates = process, hold, device, gates
        self.was_held = False
        self._unread: deque[str] = deque(maxlen=KEPT_OUTPUT_LINES)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def stderr(self) -> str:
        return self._process.stderr

    def read_line(self, timeout_s: float) -> str | None:
        """It gives the event `held` as a heartbeat, once that hold is over."""
        line = self._unread.popleft() if self._unread else self._process.read_line(timeout_s)
        printed, held, rest = (line or "").partition(_HELD)
        if not held:
            return line
        if deadline := self._hold.announce(self.pid):
            self.was_held = True
            progress.say(self._wait_until(deadline))
        self._device.shell(["rm", "-f", self._gates[json.loads(held + rest)["gate"]]])
        return printed + held.replace("held", "alive") + rest

    def wait(self, timeout_s: float) -> int:
        return self._process.wait(timeout_s)

    def signal(self, number: int, tid: int | None = None) -> bool:
        return self._process.signal(number, tid)

    def _wait_until(self, deadline: float) -> str:
        """Says what ended the wait. The end of the input, as in a script, does not."""
        while clock.now() < deadline:
            if _has_enter():
                return "the VM goes on"
            with suppress(DeviceTimeout):
                if (line := self._process.read_line(LOOK_EVERY_S)) is None:
                    return "the VM has ended"
                self._unread.append(line)
        return "the time is up, so the VM goes on"


def _has_enter() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit() and msvcrt.getwch() == "\r"
    try:
        return bool(select.select([0], [], [], 0)[0]) and b"\n" in os.read(0, 4096)
    except OSError:
        # Its input is closed, as under nohup.
        return False
