"""Reads the markers, and offers them for import."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import TypeVar

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.rivals import OTHER_RIVALS, Rival, rivals_named
from pytest_arthook.scenarios.hammer import Load

moving_gc_stress = pytest.mark.moving_gc_stress
interleave = pytest.mark.interleave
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
        _require_seconds(self.timeout)
        self.load()

    def load(self) -> Load:
        return Load(self.calls, self.threads, str(self.victim), self.hammer)


@dataclass(frozen=True)
class InterleaveMarker:
    rival: str | Sequence[str] = "all"
    victim: str = Load.victim
    timeout: float = DEFAULT_TIMEOUT_S

    def __post_init__(self) -> None:
        _require_seconds(self.timeout)
        if not self.rivals:
            raise UsageError("it needs a rival")

    @property
    def rivals(self) -> tuple[Rival, ...]:
        names = [self.rival] if isinstance(self.rival, str) else self.rival
        return rivals_named(map(str, names), OTHER_RIVALS)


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


def interleave_markers(node: pytest.Item) -> list[InterleaveMarker]:
    return [_read(InterleaveMarker, mark) for mark in node.iter_markers("interleave")]


def reproduces_markers(node: pytest.Item) -> list[ReproducesMarker]:
    return [_read(ReproducesMarker, mark) for mark in node.iter_markers("reproduces")]


def _require_seconds(timeout: object) -> None:
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise UsageError(f"timeout must be a number of seconds, not {timeout!r}")


def _read(kind: type[_Marker], mark: pytest.Mark) -> _Marker:
    try:
        signature(kind).bind(*mark.args, **mark.kwargs)
        return kind(*mark.args, **mark.kwargs)
    except TypeError as error:
        takes = ", ".join(signature(kind).parameters)
        raise UsageError(f"{mark.name}: {error}; it takes {takes}") from error
    except UsageError as error:
        raise UsageError(f"{mark.name}: {error}") from error
