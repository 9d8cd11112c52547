"""Starts the VM as a debuggable app's is started."""

from contextlib import AbstractContextManager
from dataclasses import replace

from pytest_arthook.agent.launch import AgentProcess, Launch, app_process_command, under_app_process
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.programs import Program
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.devices.device import Device
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.java import run_scenario

_OPTIONS = ("-Xcompiler-option", "--debuggable", "-Darthook.debuggable=true")
# Else ART loads the debugger's plugin, which no lab has and no case needs.
_NO_DEBUGGER = "-XjdwpProvider:none"
_FIRST_API_WITH_PROVIDERS = 28


def run_debuggable(target: Target, scenario: Scenario, program: Program) -> Result:
    """An app is debuggable or not by its mode, and the scenario skips itself where it is not."""
    if target.launcher is under_app_process:
        target = replace(target, launcher=_launch)
    return run_scenario(target, scenario, program)


def _launch(device: Device, launch: Launch) -> AbstractContextManager[AgentProcess]:
    (program, *words), env = app_process_command(device, launch)
    newer = [_NO_DEBUGGER] if device.api >= _FIRST_API_WITH_PROVIDERS else []
    return device.spawn([program, *_OPTIONS, *newer, *words], env=env)
