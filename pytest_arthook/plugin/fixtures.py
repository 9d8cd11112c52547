"""The fixtures. Each is a view of the test's `Trial`."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from pytest_arthook.plugin.activation import activate

if TYPE_CHECKING:
    from pytest_arthook.builds.apk import Apk
    from pytest_arthook.builds.build import Build
    from pytest_arthook.devices.app import App
    from pytest_arthook.devices.device import Device
    from pytest_arthook.devices.logcat import Logcat
    from pytest_arthook.plugin.comparing import Compare
    from pytest_arthook.plugin.trial import Trial
    from pytest_arthook.scenarios.moving_gc import StressFigures
    from pytest_arthook.users_code.main import RunMain


@pytest.fixture
def arthook_trial(request: pytest.FixtureRequest) -> "Trial":
    """This test's device and build, and the record of what it finds."""
    return activate(request.config).trial(request.node)


@pytest.fixture
def arthook_device(arthook_trial: "Trial") -> "Device":
    """`device`, under a name that no other plugin has."""
    return arthook_trial.device


@pytest.fixture
def arthook_build(arthook_trial: "Trial") -> "Build | Apk | None":
    """`build`, under a name that no other plugin has."""
    return arthook_trial.build


@pytest.fixture
def arthook_framework(arthook_trial: "Trial", arthook_build: "Build") -> "Build":
    """`build`, for a test that is refused unless an adapter knows it."""
    return arthook_trial.framework


@pytest.fixture
def arthook_stress(
    arthook_trial: "Trial", arthook_device: "Device", arthook_build: "Build"
) -> "StressFigures":
    """`stress`, under a name that no other plugin has."""
    from pytest_arthook.plugin.stresses import stress_figures

    return stress_figures(arthook_trial)


@pytest.fixture
def arthook_app(
    arthook_trial: "Trial", arthook_device: "Device", arthook_build: "Apk"
) -> Iterator["App"]:
    """`app`, under a name that no other plugin has."""
    from pytest_arthook.plugin.apps import installed_app

    with installed_app(arthook_trial) as installed:
        yield installed


@pytest.fixture
def arthook_compare(arthook_trial: "Trial", arthook_device: "Device") -> "Compare":
    """`arthook_compare("repro", "fixed", scenario)` fails unless the second build is a fix."""
    from pytest_arthook.plugin.comparing import Compare

    return Compare(arthook_trial)


@pytest.fixture
def build(arthook_build: "Build") -> "Build":
    """The build of this test, which runs once with each."""
    return arthook_build


@pytest.fixture
def devices(arthook_trial: "Trial") -> Sequence["Device"]:
    """Every selected device. No other test uses any of them meanwhile."""
    return arthook_trial.all_devices()


@pytest.fixture
def builds(arthook_trial: "Trial") -> Sequence["Build | Apk"]:
    """Every build."""
    return [*arthook_trial.rig.plan.builds, *arthook_trial.rig.plan.apks]


@pytest.fixture
def logcat(arthook_trial: "Trial", arthook_device: "Device") -> "Logcat":
    """The device's log since this test began: `find`, `wait_for`, `lines` and `lost`."""
    return arthook_trial.log


@pytest.fixture
def stress(arthook_stress: "StressFigures") -> "StressFigures":
    """The figures of this test's moving-GC stress, which runs just before its body."""
    return arthook_stress


@pytest.fixture
def run_main(arthook_trial: "Trial", arthook_device: "Device", arthook_build: "Build") -> "RunMain":
    """`run_main("Mine.java", *arguments)` runs that main against the build and gives its output."""
    from pytest_arthook.plugin import stresses

    return partial(stresses.run_main, arthook_trial)


@pytest.fixture
def app(arthook_app: "App") -> "App":
    """The APK under test, installed and launched. Its crash or ANR fails the test."""
    return arthook_app


@pytest.fixture
def ui(arthook_device: "Device") -> Iterator[Any]:
    """The uiautomator2 device, which connects when it is first used."""
    from pytest_arthook.devices.ui import LazyUi

    with closing(LazyUi(arthook_device)) as automator:
        yield automator
