"""`device` is `arthook_device`, unless another plugin, such as pytest-playwright, has that name."""

from types import ModuleType
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_arthook.devices.device import Device

_IS_TAKEN = pytest.StashKey[bool]()
# pytest-playwright's fixtures that ask for its `device`, or that only its tests use.
_BROWSER_FIXTURES = {"playwright", "browser_context_args", "browser_name"}


class _Device:
    @pytest.fixture
    def device(self, arthook_device: "Device") -> "Device":
        """The device of this test, which runs once on each."""
        return arthook_device


def register(config: pytest.Config) -> None:
    installed = (plugin for _, plugin in config.pluginmanager.list_name_plugin())
    config.stash[_IS_TAKEN] = any(
        isinstance(plugin, ModuleType)
        and "fixture" in type(vars(plugin).get("device")).__name__.lower() + _marks_of(plugin)
        and not plugin.__name__.endswith("conftest")
        for plugin in installed
    )
    if not config.stash[_IS_TAKEN]:
        config.pluginmanager.register(_Device(), "arthook-device")


def borrows_device(test: pytest.Metafunc | pytest.Function) -> bool:
    """Whether a test's `device` is the other plugin's, though the test has no use for that one."""
    names = set(test.fixturenames)
    return test.config.stash[_IS_TAKEN] and "device" in names and not names & _BROWSER_FIXTURES


def _marks_of(plugin: ModuleType) -> str:
    """Up to pytest 8.3 a fixture is a function with a marker on it."""
    return " ".join(getattr(vars(plugin).get("device"), "__dict__", ()))
