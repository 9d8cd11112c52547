"""Reads the markers, and offers them for import."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import TypeVar

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.hooks import Hooks
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.hammer import Load
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.victims import victim_classes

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

    def check_victim(self, hooks: Hooks) -> None:
        victim_classes(hooks, [str(self.victim)])

    def load(self) -> Load:
        return Load(self.calls, self.threads, str(self.victim), self.hammer, self.ballast)


@dataclass(frozen=True)
class ReproducesMarker:
    build: str
    signature: str | None = None
    devices: str | Sequence[str] = ()

    @property
    def selectors(self) -> Sequence[str]:
        return [self.devices] if isinstance(self.devices, str) else self.devices or ()

    def is_met_by(self, finding: Finding) -> bool:
        """`signature` names a diagnosis, a part of the signature, or a function on the stack."""
        ending = finding.ending
        if not finding.provoked or ending.outcome is Outcome.FAILED_TO_START:
            return False
        names = [ending.signature, ending.diagnosis.name if ending.diagnosis else ""]
        names += [frame.function or "" for frame in (ending.crash.frames if ending.crash else ())]
        return self.signature is None or any(str(self.signature) in name for name in names)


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
