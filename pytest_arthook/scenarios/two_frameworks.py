"""Gives the second copy of a framework its own libraries."""

from pytest_arthook.agent.launch import under_app_process
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.programs import Program
from pytest_arthook.builds.staging import stage_folder
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.java import run_scenario


def run_with_two_copies(target: Target, scenario: Scenario, program: Program) -> Result:
    if target.launcher is not under_app_process:
        return Result(scenario.name, skip_reason="an app may not load the shell's libraries")
    # A folder is named by what it holds, so one more file keeps it apart from the first copy's.
    folder = stage_folder(target.device, [*target.framework.libraries(target.abi), program.jar])
    return run_scenario(target, scenario, program, {"second_libraries": folder})
