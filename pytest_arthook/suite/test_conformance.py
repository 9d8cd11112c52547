"""The built-in suite: `pytest --pyargs pytest_arthook.suite`, or `arthook check`."""

import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.devices.device import Device
from pytest_arthook.plugin.run import Run
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.stress import packaging, sweep
from pytest_arthook.stress.built_in import java_scenarios, scenario_names
from pytest_arthook.stress.moving_gc import stress_everything
from pytest_arthook.stress.scenario import run_scenario
from pytest_arthook.stress.victims import victim_names


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    hooks = Run.of(metafunc.config).hooks
    metafunc.parametrize("scenario", scenario_names(hooks, metafunc.config.option.arthook_scenario))


def test_scenario(
    scenario: str, arthook_trial: Trial, arthook_device: Device, arthook_build: Build
) -> None:
    hooks = arthook_trial.rig.hooks
    if scenario == sweep.SCENARIO:
        result = stress_everything(arthook_trial.target, victim_names(hooks))
    elif scenario == packaging.SCENARIO:
        result = packaging.check_packaging(arthook_build)
    else:
        result = run_scenario(arthook_trial.target, java_scenarios(hooks)[scenario])
    arthook_trial.judge(result)
