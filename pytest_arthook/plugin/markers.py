"""Reads the markers, and offers them for import."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import TypeVar

import pytest

from pytest_arthook.agent.victims import victim_classes
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.registry import Registry
from pytest_arthook.scenarios.hammer import Load

moving_gc_stress = pytest.mark.moving_gc_stress
reproduces = pytest.mark.reproduces

DEFAULT_TIMEOUT_S = 600

_Marker = TypeVar("_Marker")


@dataclass(frozen=True)
class StressMarker:
    calls: int = Load.calls
    threads: int = Load.threads
    victim: str = Load.victim
    hammer: bool = True
    probes: bool = True
    timeout: float = DEFAULT_TIMEOUT_S
    ballast: bool = True

    def __post_init__(self) -> None:
        for name in ("hammer", "probes", "ballast"):
            if not isinstance(getattr(self, name), bool):
                raise UsageError(f"{name} must be True or False, not {getattr(self, name)!r}")
        if not isinstance(self.timeout, int | float) or not self.timeout > 0:
            raise UsageError(f"timeout must be a number of seconds, not {self.timeout!r}")
        self.load()

    def check_victim(self, registry: Registry) -> None:
        victim_classes(registry, [str(self.victim)])

    def load(self) -> Load:
        return Load(self.calls, self.threads, str(self.victim), self.hammer)


@dataclass(frozen=True)
class ReproducesMarker:
    build: str
    signature: str | None = None
    devices: str | Sequence[str] = ()

    @property
    def selectors(self) -> Sequence[str]:
        return [self.devices] if isinstance(self.devices, str) else self.devices or ()


def stress_marker(node: pytest.Item) -> StressMarker | None:
    """The `stress` fixture alone asks for the defaults."""
    if mark := node.get_closest_marker("moving_gc_stress"):
        return _read(StressMarker, mark)
    return StressMarker() if "arthook_stress" in getattr(node, "fixturenames", ()) else None


def reproduces_markers(node: pytest.Item) -> list[ReproducesMarker]:
    return [_read(ReproducesMarker, mark) for mark in node.iter_markers("reproduces")]


def _read(kind: type[_Marker], mark: pytest.Mark) -> _Marker:
    try:
        signature(kind).bind(*mark.args, **mark.kwargs)
        return kind(*mark.args, **mark.kwargs)
    except TypeError as error:
        takes = ", ".join(signature(kind).parameters)
        raise UsageError(f"{mark.name}: {error}; it takes {takes}") from error
    except UsageError as error:
        raise UsageError(f"{mark.name}: {error}") from error
