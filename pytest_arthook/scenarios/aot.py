"""Has the device's dex2oat compile some victims, and runs the scenario that hooks them."""

import secrets
from contextlib import suppress

from pytest_arthook.agent.launch import under_app_process
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.programs import Program, compile_program
from pytest_arthook.builds.staging import stage_file
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.core.resources import device_app
from pytest_arthook.devices.device import HOME
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.java import run_scenario

COMPILE_TIMEOUT_S = 300
_INSTRUCTION_SETS = {"arm64-v8a": "arm64", "armeabi-v7a": "arm", "armeabi": "arm"}


def run_on_aot_code(target: Target, scenario: Scenario, program: Program) -> Result:
    if target.launcher is not under_app_process:
        return Result(scenario.name, skip_reason="an app may not run code that the shell compiled")
    device, isa = target.device, _INSTRUCTION_SETS.get(target.abi, target.abi)
    if device.shell("command -v dex2oat", check=False).status:
        return Result(scenario.name, skip_reason="this device has no dex2oat")
    jar = stage_file(device, compile_program([device_app("scenarios", "AotVictims.java")]).jar)
    folder = f"{HOME}/aot.{secrets.token_hex(4)}"
    # With no inlining, as no framework can hook a copy in a caller that it was not told of.
    compiling = (
        f"mkdir -p {folder}/oat/{isa} && cp {jar} {folder}/aot.jar && chmod 444 {folder}/aot.jar "
        f"&& dex2oat --dex-file={folder}/aot.jar --oat-file={folder}/oat/{isa}/aot.odex "
        f"--instruction-set={isa} --class-loader-context='PCL[]' --compiler-filter=speed "
        "--inline-max-code-units=0"
    )
    try:
        ran = device.shell(compiling, check=False, timeout_s=COMPILE_TIMEOUT_S)
        if ran.status:
            reason = f"the shell cannot compile here: dex2oat ended with status {ran.status}"
            return Result(scenario.name, skip_reason=reason)
        return run_scenario(target, scenario, program, {"aot_jar": f"{folder}/aot.jar"})
    finally:
        with suppress(DeviceError):
            device.shell(f"rm -rf {folder}")
