"""The conformance suite as tests: `pytest --pyargs pytest_arthook.suite`."""

import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.devices.device import Device
from pytest_arthook.plugin.run import Run
from pytest_arthook.plugin.stresses import run_scenario
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.scenarios.catalogue import scenario_names


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    run = Run.of(metafunc.config)
    metafunc.parametrize("scenario", scenario_names(run.registry, run.options["scenarios"] or ()))


def test_scenario(
    scenario: str, arthook_trial: Trial, arthook_device: Device, arthook_framework: Build
) -> None:
    run_scenario(arthook_trial, scenario)
