"""Regression tests for Android ART hook frameworks.

The exports are lazy, as pytest imports this package on every run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pytest_arthook.core.extensions import Adapter, Scenario, Victim
    from pytest_arthook.core.hooks import hookimpl
    from pytest_arthook.plugin.markers import moving_gc_stress, reproduces

__all__ = ["Adapter", "Scenario", "Victim", "hookimpl", "moving_gc_stress", "reproduces"]

_HOMES = {
    "Adapter": "core.extensions",
    "Scenario": "core.extensions",
    "Victim": "core.extensions",
    "hookimpl": "core.hooks",
    "moving_gc_stress": "plugin.markers",
    "reproduces": "plugin.markers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
