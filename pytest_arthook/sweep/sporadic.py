"""Tells a native path that a framework takes only now and then from a probe that failed."""

from collections.abc import Sequence

from pytest_arthook.results.armings import Arming, Effect, Probed
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.sweep.probing import MOST_ARMINGS_PER_PROCESS, Probing
from pytest_arthook.sweep.trace import trace

# They are spread over the life of a process of probes, from its start: hash tables can grow in each
# of its first dozen hooks, and addresses can be used again in each later one.
TRACES_OF_A_VICTIM = 4
HOOKS_BETWEEN = MOST_ARMINGS_PER_PROCESS // TRACES_OF_A_VICTIM
# A path can depend on a process's addresses: for LSPlant, about one try in six settles nothing.
MOST_TRIES = 4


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


def settle_unreached(probing: Probing) -> None:
    """Whether a native site is reached can depend on the hooks that its process has made before.

    So it is armed again in a new process, and then left out if a further hook misses it too.
    """
    for _ in range(MOST_TRIES):
        for missed in _unreached_by_victim(probing):
            probing.arm(missed, are_adjacent=False)
            probing.path = list({each.arming: each for each in probing.path}.values())
        for missed in _unreached_by_victim(probing):
            sporadic = _missed_by_a_further_hook(probing, missed)
            probing.path = [each for each in probing.path if each.arming not in sporadic]


def _unreached_by_victim(probing: Probing) -> list[list[Arming]]:
    unreached: dict[str, list[Arming]] = {}
    for each in without_passing_paths(probing.path):
        if each.effect is Effect.NOT_REACHED and each.arming.site.is_native:
            unreached.setdefault(each.arming.victim, []).append(each.arming)
    return list(unreached.values())


def _missed_by_a_further_hook(probing: Probing, armings: Sequence[Arming]) -> set[Arming]:
    victim = armings[0].victim
    traces = trace(probing.terrain, [victim] * TRACES_OF_A_VICTIM, hooks_between=HOOKS_BETWEEN)
    probing.executions.append(traces.execution)
    if traces.execution.ending.outcome is not Outcome.PASSED or traces.no_breakpoints:
        return set()
    hooks = traces.with_breakpoints.get(victim, [])
    return {x for x in armings if any(hook[x.step].count(x.site) < x.hit for hook in hooks)}
