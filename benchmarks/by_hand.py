"""The floor and the baseline: agents started with `adb shell app_process` on a running lab."""

import os
import shlex
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from pytest_arthook.agent.launch import (
    AgentProcess,
    Launch,
    app_process_command,
    under_app_process,
)
from pytest_arthook.agent.target import Target
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.devices.device import Device
from pytest_arthook.scenarios.java import run_scenario

# Short, as a broken build can hang, and nothing watches a VM that is started by hand.
TIMEOUT_S = 90
BASELINE = Scenario("baseline", Path(__file__).with_name("Baseline.java"), timeout_s=TIMEOUT_S)


def floor_of(target: Target, work: Callable[[Target], object]) -> Callable[[], list[bool]]:
    """Does the work once. What it returns starts the same VMs by hand, and says which passed."""
    scripts = []

    def recording(device: Device, launch: Launch) -> AbstractContextManager[AgentProcess]:
        argv, env = app_process_command(device, launch)
        scripts.append(" ".join([*(f"{k}={v}" for k, v in env.items()), shlex.join(argv)]))
        return under_app_process(device, launch)

    def adb_shell(script: str) -> bool:
        env = {**os.environ, "ADB_SERVER_SOCKET": target.device.server.address}
        command = ["adb", "shell", f"echo $$; exec env {script}"]
        try:
            said = subprocess.run(command, env=env, capture_output=True, timeout=TIMEOUT_S).stdout
        except subprocess.TimeoutExpired as hang:
            target.device.shell(f"kill -9 {int((hang.stdout or b'').split()[0])}", check=False)
            return False
        return b'"event":"end","outcome":"passed"' in said

    work(replace(target, launcher=recording))
    return lambda: list(map(adb_shell, scripts))


def baseline_of(target: Target) -> Callable[[], list[bool]]:
    return floor_of(target, lambda on: run_scenario(on, BASELINE))
