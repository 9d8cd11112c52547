"""What a test can have run on its build: a marker's stress, a scenario or a main."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from pytest_arthook.api.recording import while_known
from pytest_arthook.builds.build import Probes
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import DEFAULT_TIMEOUT_S
from pytest_arthook.plugin.markers import (
    InterleaveMarker,
    StressMarker,
    stress_marker,
)
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result
from pytest_arthook.scenarios.catalogue import run_named
from pytest_arthook.scenarios.interleavings import interleave
from pytest_arthook.scenarios.moving_gc import StressFigures, hammer_alone, stress_calls
from pytest_arthook.users_code import main
from pytest_arthook.users_code.request import Request, rivals_asked


class _LateFigures:
    """Fixtures are made before the call phase, in which the stress runs."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def __getattr__(self, name: str) -> Any:
        if self._trial.figures is None:
            raise AttributeError(f"stress.{name} is known only once the test's body has begun")
        return getattr(self._trial.figures, name)

    def __repr__(self) -> str:
        return repr(self._trial.figures)


def stress_figures(trial: Trial) -> StressFigures:
    if stress_marker(trial.item) is None:
        raise UsageError("name `stress` among the test's arguments, so that it runs")
    return cast(StressFigures, _LateFigures(trial))


def run_stress(trial: Trial, marker: StressMarker) -> None:
    def work() -> Result:
        target = trial.target.prepared(Probes.GC if marker.probes else Probes.NONE).within(
            marker.timeout
        )
        target = replace(target, ballast=marker.ballast)
        if not marker.probes:
            return hammer_alone(target, marker.load())
        return stress_calls(target, marker.load(), while_known(trial.expected))

    trial.figures = StressFigures.of(trial.require_pass(MOVING_GC, work))


def run_interleavings(trial: Trial, marker: InterleaveMarker) -> None:
    def work() -> Result:
        target = trial.target.prepared(Probes.ALL).within(marker.timeout)
        goes_on = trial.known is not None
        return interleave(target, marker.rivals, str(marker.victim), goes_on=goes_on)

    trial.require_pass(INTERLEAVINGS, work, more=True)


def run_scenario(trial: Trial, name: str) -> None:
    registry, goes_on = trial.rig.registry, while_known(trial.expected)
    trial.require_pass(
        name, lambda: run_named(name, registry, trial.framework, lambda: trial.target, goes_on)
    )


def run_main(
    trial: Trial,
    source: str | Path,
    *arguments: object,
    timeout: float = DEFAULT_TIMEOUT_S,
) -> str:
    """A relative path is taken from the test's own folder."""
    path, words = trial.item.path.parent / source, list(map(str, arguments))
    request = Request(rivals_asked(trial.rig.settings.options["rivals"], ()), timeout_s=timeout)
    result = trial.require_pass(
        main.MAIN, lambda: main.run_main(trial.target, path, words, request), more=True
    )
    return result.output or ""
