"""Tells a native path that a framework takes only now and then from a probe that failed."""

from collections.abc import Sequence

from pytest_arthook.results.armings import Arming, Effect, Probed
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.sweep.probing import MOST_ARMINGS_PER_PROCESS, Probing
from pytest_arthook.sweep.trace import trace

# They are spread over as many hooks as a process of probes makes: hash tables can grow in each of
# the first dozen.
TRACES_OF_A_VICTIM = 4
HOOKS_BETWEEN = MOST_ARMINGS_PER_PROCESS // TRACES_OF_A_VICTIM


def without_passing_paths(path: Sequence[Probed]) -> list[Probed]:
    """Less the native probes that were not reached again for a reason that is no gap in the sweep.

    Either the site is on a path that a framework takes only now and then, as to get a new page; or
    it was probed at its second hit, and is hit a varying number of times, as in a patch of ART.
    """
    repeated = {x.arming.place for x in path if x.arming.hit == 2 and x.effect.is_proof}

    def is_passing(arming: Arming) -> bool:
        is_late = arming.site.is_native and arming.hit > 2 and arming.place in repeated
        return arming.is_sporadic or is_late

    return [x for x in path if not (x.effect is Effect.NOT_REACHED and is_passing(x.arming))]


def drop_sporadic(probing: Probing) -> None:
    """Takes those out of its path, and any that some further hook is seen to miss."""
    kept = without_passing_paths(probing.path)
    missed = [x.arming for x in kept if x.effect is Effect.NOT_REACHED and x.arming.site.is_native]
    sporadic: set[Arming] = set()
    for victim in dict.fromkeys(each.victim for each in missed):
        traces = trace(probing.terrain, [victim] * TRACES_OF_A_VICTIM, untraced_hooks=HOOKS_BETWEEN)
        probing.executions.append(traces.execution)
        if traces.execution.ending.outcome is Outcome.PASSED and not traces.no_breakpoints:
            hooks = traces.with_breakpoints.get(victim, [])
            sporadic.update(
                each
                for each in missed
                if each.victim == victim
                and any(hook[each.step].count(each.site) < each.hit for hook in hooks)
            )
    probing.path = [each for each in kept if each.arming not in sporadic]
