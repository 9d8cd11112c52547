"""One build on one device, with all that running the agent there takes."""

import math
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass, replace

from pytest_arthook.builds.build import Build
from pytest_arthook.core.hooks import Hooks
from pytest_arthook.crashes.diagnosis import Knowledge
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.stress.launch import Launcher, under_app_process
from pytest_arthook.stress.victims import victims_program

# Several times the longest single step seen: a framework starting under qemu on a busy host.
DEFAULT_STALL_S = 20.0
# Long enough for a phone to reboot.
DEFAULT_RECONNECT_S = 90.0


@dataclass(frozen=True)
class Target:
    device: Device
    build: Build | None
    log: Logcat
    hooks: Hooks
    knowledge: Knowledge
    symbols: Symbols
    launcher: Launcher = under_app_process
    stall_s: float = DEFAULT_STALL_S
    reconnect_s: float = DEFAULT_RECONNECT_S
    trust_hammer: bool = False
    deadline: float = math.inf
    # The words that name this build and device to the `arthook` command.
    replay_arguments: tuple[str, ...] = ()

    def prepared(self, *, probed: bool) -> "Target":
        """Does any dexing now, so that a first run's timeout is not spent on it."""
        victims_program(self.hooks)
        if self.build is not None:
            self.build.jar(probed=False)
            self.build.jar(probed=probed)
        return self

    def within(self, timeout_s: float) -> "Target":
        """Ends its runs by then, and tells a hang from slowness well before."""
        return replace(
            self,
            deadline=time.monotonic() + timeout_s,
            stall_s=min(self.stall_s, timeout_s / 2),
        )

    def without_framework(self, timeout_s: float) -> "Target":
        """For a control run, which has time of its own."""
        return replace(self, build=None).within(timeout_s)

    def replay(self, command: str, *arguments: str) -> str:
        words = ["arthook", command, *self.replay_arguments, *arguments]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
