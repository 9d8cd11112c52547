"""Starts the agent on a device under app_process."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.programs import Program, agent_program
from pytest_arthook.builds.staging import stage_file, stage_folder
from pytest_arthook.devices.device import Device

# Up to Android 7 the default collector never moves a class.
LAST_API_WITHOUT_MOVING_GC = 25
# What phones set anyway. ART's own default is too little for a cycle and its ballast.
ROOM_AFTER_GC = "-XX:HeapMaxFree=8m"


@dataclass(frozen=True)
class Launch:
    """All that one agent process needs. With no build it is a control run."""

    build: Build | None
    probed: bool
    programs: tuple[Program, ...]
    victims: Program
    settings: Mapping[str, str]

    @property
    def arguments(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.settings.items()]


class AgentProcess(Protocol):
    @property
    def pid(self) -> int: ...

    @property
    def stderr(self) -> str: ...

    def read_line(self, timeout_s: float) -> str | None: ...

    def wait(self, timeout_s: float) -> int: ...

    def signal(self, number: int) -> bool: ...


Launcher = Callable[[Device, Launch], AbstractContextManager[AgentProcess]]


def app_process_command(device: Device, launch: Launch) -> tuple[list[str], dict[str, str]]:
    """Stages what the launch needs, and returns its words and environment."""
    jars = [stage_file(device, program.jar) for program in (agent_program(), *launch.programs)]
    program, env = "app_process", {}
    if launch.build is not None:
        abi = launch.build.abi_for(device.name, device.info.abis)
        jars.append(stage_file(device, launch.build.jar(probed=launch.probed)))
        program += "64" if "64" in abi else "32"
        env["LD_LIBRARY_PATH"] = stage_folder(device, launch.build.libraries(abi))
    options = [ROOM_AFTER_GC]
    if device.api <= LAST_API_WITHOUT_MOVING_GC:
        options.append("-Xgc:SS")
    victims = f"victims_dex={stage_file(device, launch.victims.dex)}"
    argv = [program, *options, "/", "arthook.Agent", victims, *launch.arguments]
    return argv, {**env, "CLASSPATH": ":".join(jars)}


def under_app_process(device: Device, launch: Launch) -> AbstractContextManager[AgentProcess]:
    argv, env = app_process_command(device, launch)
    return device.spawn(argv, env=env)
