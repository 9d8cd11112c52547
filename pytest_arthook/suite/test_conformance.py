"""The conformance suite as tests: `pytest --pyargs pytest_arthook.suite`."""

import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.devices.device import Device
from pytest_arthook.plugin.run import Run
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.scenarios.catalogue import scenario_names


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    registry, wanted = Run.of(metafunc.config).registry, metafunc.config.option.arthook_scenario
    metafunc.parametrize("scenario", scenario_names(registry, wanted))


def test_scenario(
    scenario: str, arthook_trial: Trial, arthook_device: Device, arthook_framework: Build
) -> None:
    arthook_trial.run_scenario(scenario)
