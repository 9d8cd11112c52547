"""The moving-GC scenario: the probes, then the hammer."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_names
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import GC_RIVALS, Stage
from pytest_arthook.scenarios.hammer import Load, doubt_survival, hammer, hammer_each
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.sweep import sweep

# Given a sweep that has findings, says whether they are all known, so that there is more to ask.
# A run with known findings has one, and passes over no site, as that could hide a new window.
GoesOn = Callable[[Result], bool]


@dataclass(frozen=True)
class StressFigures:
    """What a stress that passed has to show for it."""

    checksum: int
    calls: int
    threads: int
    class_moves: int
    gc_count: int
    gcs_refused: int
    sites_reached: int
    native_sites_reached: int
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
            native_sites_reached=figure("native_sites_reached"),
            probes_armed=figure("probes_armed"),
            probes_moved=figure("probes_moved"),
            probes_refused=figure("probes_refused"),
            call_time_s=figure("call_time_ms") / 1000,
            collector=result.collector,
        )


def hammer_alone(target: Target, load: Load) -> Result:
    result = hammer(target, load)
    doubt_survival(target, load, result)
    return result


def stress_calls(target: Target, load: Load, goes_on: GoesOn | None = None) -> Result:
    """What the marker runs: a hooked call's sites. With no `goes_on` the first fault ends it."""
    lives = hook_lives(target.registry, [load.victim])
    scope = SweepScope(lives, (Stage.CALL,), GC_RIVALS, exhaustive=True, stop_at_fault=not goes_on)
    return _then_hammer(target, load, sweep(target, scope), goes_on)


def stress_everything(target: Target, goes_on: GoesOn | None) -> Result:
    """What the suite runs: every site of every stage, for every victim."""
    lives = hook_lives(target.registry, victim_names(target.registry))
    swept = sweep(target, SweepScope(lives, rivals=GC_RIVALS, exhaustive=goes_on is not None))
    return _then_hammer(target, Load(), swept, goes_on)


def _then_hammer(target: Target, load: Load, swept: Result, goes_on: GoesOn | None) -> Result:
    """A build that has failed already is spared."""
    has_failed = bool(swept.findings) and not (goes_on and swept.path and goes_on(swept))
    if not has_failed:
        hammer_each(target, load, swept)
    return swept
