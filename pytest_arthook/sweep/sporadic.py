"""Tells a native path that a framework takes only now and then from a probe that failed."""

from collections.abc import Sequence

from pytest_arthook.results.armings import Arming, Effect, Probed
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.sweep.reach import Terrain
from pytest_arthook.sweep.trace import trace
from pytest_arthook.sweep.windows import without_passing_paths

# A hash table grows in each of the first few hooks, and then ever more rarely.
TRACES_OF_A_VICTIM = 4


def without_sporadic(terrain: Terrain, path: Sequence[Probed]) -> list[Probed]:
    """Less the native probes that were not reached again, and that some further hook misses too."""
    kept = without_passing_paths(path)
    missed = [x.arming for x in kept if x.effect is Effect.NOT_REACHED and x.arming.site.is_native]
    sporadic: set[Arming] = set()
    for victim in dict.fromkeys(each.victim for each in missed):
        traces = trace(terrain, [victim] * TRACES_OF_A_VICTIM)
        if traces.execution.ending.outcome is Outcome.PASSED and not traces.no_breakpoints:
            hooks = traces.with_breakpoints.get(victim, [])
            sporadic.update(
                each
                for each in missed
                if each.victim == victim
                and any(hook[each.step].count(each.site) < each.hit for hook in hooks)
            )
    return [each for each in kept if each.arming not in sporadic]
