"""The moving-GC scenario: the probes, then the hammer."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.stress.armings import Stage
from pytest_arthook.stress.hammer import Load, doubt_survival, hammer
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.sweep import SCENARIO, sweep
from pytest_arthook.stress.target import Target


@dataclass(frozen=True)
class StressFigures:
    """What a run that passed has to show for it."""

    checksum: int
    calls: int
    threads: int
    class_moves: int
    gc_count: int
    gcs_refused: int
    sites_reached: int
    probes_armed: int
    probes_moved: int
    probes_refused: int
    call_time_s: float
    collector: str | None

    @classmethod
    def of(cls, result: Result) -> "StressFigures":
        def figure(name: str) -> int:
            return int(result.evidence.get(name, 0))

        return cls(
            checksum=figure("checksum"),
            calls=figure("calls"),
            threads=figure("threads"),
            class_moves=figure("class_moves") + figure("probes_moved"),
            gc_count=figure("gc_count") + figure("probes_moved"),
            gcs_refused=figure("gcs_refused"),
            sites_reached=figure("sites_reached"),
            probes_armed=figure("probes_armed"),
            probes_moved=figure("probes_moved"),
            probes_refused=figure("probes_refused"),
            call_time_s=figure("call_time_ms") / 1000,
            collector=result.collector,
        )


def stress_calls(target: Target, load: Load, *, probes: bool) -> Result:
    """What the marker runs: the sites of a hooked call, up to the first fault."""
    if not probes:
        result = hammer(target, load, Result(SCENARIO))
        doubt_survival(target, load, result)
        return result
    swept = sweep(
        target, [load.victim], stages=[Stage.CALL], stop_at_fault=True, ballast=load.ballast
    )
    return _then_hammer(target, load, swept)


def stress_everything(target: Target, victims: Sequence[str]) -> Result:
    """What the suite runs: every site of every stage, for every victim."""
    return _then_hammer(target, Load(), sweep(target, victims))


def _then_hammer(target: Target, load: Load, swept: Result) -> Result:
    """A build with a known window would only fail the hammer by chance, so it is spared."""
    return swept if swept.findings or swept.skip_reason else hammer(target, load, swept)
