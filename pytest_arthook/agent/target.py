"""One build on one device, with all that running the agent there takes."""

import math
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, TypeVar

from pytest_arthook.agent.launch import Launcher, under_app_process
from pytest_arthook.agent.victims import users_victims, victims_program
from pytest_arthook.builds.build import Build, Probes
from pytest_arthook.core import clock
from pytest_arthook.core.options import AllOptions, Group, replay_words
from pytest_arthook.core.registry import Registry
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.lab.more_framework import rest_of_framework
from pytest_arthook.lab.spec import LabSpec

Made = TypeVar("Made")
# Work that can be done on any device of its target's kind, and is given a target there.
Task = tuple["Target", Callable[["Target"], Made]]


class Spread(Protocol):
    def __call__(self, tasks: Sequence[Task[Made]]) -> Iterable[Made]: ...


def in_turn(tasks: Sequence[Task[Made]]) -> Iterable[Made]:
    return (work(target) for target, work in tasks)


@dataclass(frozen=True)
class Target:
    device: Device
    build: Build | None
    log: Logcat
    registry: Registry
    rules: DiagnosisRules
    symbols: Symbols
    options: AllOptions
    # The option `stall`, or less where the time is short.
    stall_s: float
    launcher: Launcher = under_app_process
    ballast: bool = True
    # None for any device but a lab that this run started.
    lab: LabSpec | None = None
    # Stands for Ctrl-C, which only the main thread hears.
    cancelled: threading.Event = field(default_factory=threading.Event)
    deadline: float = math.inf
    # The words that name this build and device to the `arthook` command.
    replay_arguments: tuple[str, ...] = ()
    # With no build, the ABI to run under, if not the device's first.
    control_abi: str | None = None
    # With no build, the one whose classes the user's victims need. Nothing hooks with it.
    build_for_victims: Build | None = None
    # Gives the tasks' results in their order, whichever devices are free to do them.
    spread: Spread = in_turn

    @property
    def abi(self) -> str:
        abis = self.device.info.abis
        return (
            self.build.abi_for(self.device.name, abis)
            if self.build
            else self.control_abi or abis[0]
        )

    @property
    def framework(self) -> Build:
        """For work that a control run never does."""
        assert self.build
        return self.build

    def boot_jars(self, users_classes: Iterable[Path]) -> tuple[Path, ...]:
        """What a lab needs of Android's framework for these jars, and for the user's victims."""
        victims = victims_program(self.registry, self.build or self.build_for_victims)
        jars = [*users_classes, *([victims.classes] if users_victims(self.registry) else [])]
        return rest_of_framework(self.lab, jars) if self.lab else ()

    def prepared(self, probes: Probes, users_classes: Iterable[Path] = ()) -> "Target":
        """Does any dexing now, so that a first launch's timeout is not spent on it."""
        self.boot_jars(users_classes)
        if self.build is not None:
            self.build.jar(Probes.NONE)
            self.build.jar(probes)
        return self

    def within(self, timeout_s: float) -> "Target":
        """Ends its launches by then, and tells a hang from slowness well before."""
        return replace(
            self,
            deadline=clock.now() + timeout_s,
            stall_s=min(self.stall_s, timeout_s / 2),
        )

    def without_framework(self, timeout_s: float) -> "Target":
        """For a control run, which has time of its own, in the runtime that the build had."""
        kept = self.build if users_victims(self.registry) else None
        bare = replace(self, build=None, control_abi=self.abi, build_for_victims=kept)
        return bare.within(timeout_s)

    def replay(self, command: str, *arguments: str) -> str:
        groups = [Group.DEVICE, Group.BUILD, Group.STRESS]
        words = ["arthook", command, *self.replay_arguments]
        words += replay_words({**self.options, "stall": self.stall_s}, groups)
        words += [*([] if self.ballast else ["--no-ballast"]), *arguments]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
