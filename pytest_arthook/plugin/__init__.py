"""The pytest plugin.

What is listed here loads on every pytest run, so it imports next to nothing of ours until an option
or a test asks for a device or a build.
"""

import pytest

from pytest_arthook.plugin import activation, fixtures, late_markers, options


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    """For each name in `pytest_plugins`, pytest would read every package's entry points again."""
    for module in (options, fixtures, activation, late_markers):
        pluginmanager.register(module)
