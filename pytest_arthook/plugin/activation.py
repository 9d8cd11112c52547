"""Brings in the rest of the plugin once something shows that this run uses it."""

from typing import TYPE_CHECKING

import pytest

from pytest_arthook.core.options import REPORTS
from pytest_arthook.plugin import short_names
from pytest_arthook.plugin.late_markers import MARKERS

if TYPE_CHECKING:
    from pytest_arthook.plugin.run import Run

_SIGNS_OF_USE = ("known", *REPORTS)


def activate(config: pytest.Config) -> "Run":
    from pytest_arthook.plugin.run import Run

    return Run.of(config)


def is_selecting(config: pytest.Config) -> bool:
    names = {"device": "devices", "build": "builds", "tests": "tests"}.items()
    return any(config.getoption(f"arthook_{x}") or config.getini(f"arthook_{y}") for x, y in names)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    return activate(config).workers_wanted if is_selecting(config) else None


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    short_names.register(config)
    if config.option.help:
        return
    if is_selecting(config) or any(config.getoption(f"arthook_{name}") for name in _SIGNS_OF_USE):
        activate(config).start()
    elif getattr(config.option, "numprocesses", None):
        config.pluginmanager.register(_WaitsForResults(config))


@pytest.hookimpl(trylast=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if (
        "arthook_trial" in metafunc.fixturenames
        or any(map(metafunc.definition.get_closest_marker, MARKERS))
        or (is_selecting(metafunc.config) and short_names.borrows_device(metafunc))
    ):
        activate(metafunc.config).parametrize(metafunc)


class _WaitsForResults:
    """xdist's controller collects nothing, so with no option it learns of us from a report."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "arthook"):
            self._config.pluginmanager.unregister(self)
            activate(self._config).reporting.pytest_runtest_logreport(report)
