"""Starts the agent on a device under app_process."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pytest_arthook.builds.build import Build, Probes
from pytest_arthook.builds.programs import Program, agent_program
from pytest_arthook.builds.staging import stage_file, stage_folder
from pytest_arthook.devices.device import Device
from pytest_arthook.lab.vm import BOOT_JARS

# Up to Android 7 the default collector never moves a class.
LAST_API_WITHOUT_MOVING_GC = 25
# From Android 7, each class loader has a linker namespace, which finds what its libraries need.
FIRST_API_WITH_NAMESPACES = 24
# What phones set anyway. ART's own default is too little for a cycle and its ballast.
ROOM_AFTER_GC = "-XX:HeapMaxFree=8m"


@dataclass(frozen=True)
class Launch:
    """All that one agent process needs. With no adapter among its settings, it hooks nothing."""

    build: Build | None
    probes: Probes
    programs: tuple[Program, ...]
    victims: Program
    settings: Mapping[str, str]
    abi: str
    # The build's, and ours.
    libraries: tuple[Path, ...]
    # For a lab: more of Android's framework, to go on its boot class path.
    boot_jars: tuple[Path, ...] = ()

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

    def signal(self, number: int, tid: int | None = None) -> bool: ...


Launcher = Callable[[Device, Launch], AbstractContextManager[AgentProcess]]


def app_process_command(device: Device, launch: Launch) -> tuple[list[str], dict[str, str]]:
    """Stages what the launch needs, and returns its words and environment."""
    jars = [stage_file(device, program.jar) for program in (agent_program(), *launch.programs)]
    options, env = [ROOM_AFTER_GC], {}
    is_64_bit = "64" in launch.abi
    if launch.build is not None:
        jars.append(stage_file(device, launch.build.jar(launch.probes)))
    libraries = stage_folder(device, launch.libraries)
    options.append(f"-Djava.library.path={libraries}:/system/lib{'64' if is_64_bit else ''}")
    # It puts the build's libraries before the system's everywhere, so only if need be.
    if device.api < FIRST_API_WITH_NAMESPACES or device.info.is_lab:
        env["LD_LIBRARY_PATH"] = libraries
    if device.api <= LAST_API_WITHOUT_MOVING_GC:
        options.append("-Xgc:SS")
    if launch.boot_jars:
        boot_jars = [*BOOT_JARS, *(stage_file(device, jar) for jar in launch.boot_jars)]
        options.append(f"-Xbootclasspath:{':'.join(boot_jars)}")
    victims = f"victims_dex={stage_file(device, launch.victims.dex)}"
    program = "app_process64" if is_64_bit else "app_process32"
    argv = [program, *options, "/", "arthook.Agent", victims, *launch.arguments]
    return argv, {**env, "CLASSPATH": ":".join(jars)}


def under_app_process(device: Device, launch: Launch) -> AbstractContextManager[AgentProcess]:
    argv, env = app_process_command(device, launch)
    return device.spawn(argv, env=env)
