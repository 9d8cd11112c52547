"""Finds a build's GC windows: arms each site that a hook's life reaches, alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_names
from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Arming, Effect, Stage, Step
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.places import ORIGINAL, describe
from pytest_arthook.results.result import HAMMER, MOVING_GC, Result, Scope
from pytest_arthook.results.windows import Window
from pytest_arthook.sweep.plan import parse_arming
from pytest_arthook.sweep.probing import Probing
from pytest_arthook.sweep.trace import Traces, sites_by_id, trace
from pytest_arthook.sweep.windows import find_windows

LISTED_SITES = 5

_WHY_UNPROVEN = {
    Effect.UNMOVED: "a GC did not move the victim's class",
    Effect.NOT_REACHED: "not probed, as the site was not reached again",
    Effect.GC_STUCK: "not probed, as gc() cannot return there",
    Effect.NOT_RUN: "not probed, as the run ended first",
}


@dataclass(frozen=True)
class Reach:
    """What a sweep is to cover."""

    victims: tuple[str, ...]
    stages: tuple[Stage, ...] = tuple(Stage)
    stop_at_fault: bool = False


def sweep(target: Target, reach: Reach) -> Result:
    traces = trace(target, reach.victims)
    result = Result(MOVING_GC, path=[], scope=_scope(target, reach))
    executions = [traces.execution]
    if traces.execution.ending.outcome is Outcome.PASSED:
        result.allocations = traces.allocations()
        probing = Probing(target)
        result.path = probing.arm(traces.armings(reach.stages), stop_at_fault=reach.stop_at_fault)
        _add_probes(result, probing)
        if not any(each.effect is Effect.MOVED for each in result.path) and not result.findings:
            result.doubt("no probe moved the victim's class")
        if not target.trust_hammer:
            result.doubts += map(_unreachable, traces.native_entries())
        executions += probing.executions
    else:
        _add_unarmed(result, target, traces)
    if result.findings and (not result.path or any(not each.provoked for each in result.findings)):
        # So that listing this fault as known does not make a pass of it.
        result.doubt("the sweep stopped short, as the build fails with no probe armed")
    absorb(result, executions)
    return result


def replay_site(target: Target, reach: Reach, key: str) -> Result:
    """With a process's first hook, and with a later one if that does no harm."""
    later = parse_arming(key, reach.victims[0], sites_by_id(target.build))
    probing = Probing(target)
    both = probing.arm([replace(later, needs_fresh_process=True), later])
    reached = [each for each in both if each.effect is not Effect.NOT_REACHED]
    result = Result(MOVING_GC, path=reached or both[:1], scope=Scope(is_narrowed=True))
    _add_probes(result, probing)
    absorb(result, probing.executions)
    return result


def _scope(target: Target, reach: Reach) -> Scope:
    swept = {(victim, stage) for victim in reach.victims for stage in reach.stages}
    is_narrowed = len(swept) < len(victim_names(target.registry)) * len(Stage)
    return Scope(swept, is_narrowed, left_out={HAMMER})


def _add_probes(result: Result, probing: Probing) -> None:
    target, path = probing.target, result.path or []
    findings = [_window_finding(target, window) for window in find_windows(path)]
    victims = list(dict.fromkeys(each.window.victim for each in findings if each.window))
    blame(result, findings, target, lambda bare: _control(bare, victims))
    for victim, ending in {each[1].signature: each for each in probing.unprovoked}.values():
        _add_unprovoked(result, target, ending, victim)
    for effect, why in _WHY_UNPROVEN.items():
        unproven = [each for each in path if each.effect is effect]
        if unproven and not (
            effect is Effect.NOT_RUN and result.findings and probing.stopped_early
        ):
            listed = "".join(f"\n  {each.arming}" for each in unproven[:LISTED_SITES])
            endings = [each.ending for each in unproven[:1] if each.ending]
            result.doubt(f"at {len(unproven)} of {len(path)} probes, {why}{listed}", *endings)
    effects = Counter(each.effect for each in path)
    result.evidence.update(
        sites_reached=result.sites_reached,
        probes_armed=len(path) - effects[Effect.NOT_RUN],
        probes_moved=effects[Effect.MOVED],
        probes_refused=effects[Effect.REFUSED],
    )


def _add_unarmed(result: Result, target: Target, traces: Traces) -> None:
    ending = traces.execution.ending
    if traces.own_gc is not None and ending.outcome.is_fault:
        window = Window((traces.own_gc,), ending, self_provoked=True)
        replay = target.replay("sweep", "--victim", window.victim)
        result.findings.append(Finding(ending, window.method, str(window), replay, window))
        return
    if ending.outcome.is_fault:
        shipped = trace(target, list(traces.rounds), probed=False).execution.ending
        if not shipped.outcome.is_fault:
            text = Finding(ending, "unarmed", "the probed build, with no probe armed").explain()
            result.doubt(f"the probed build fails where the shipped one does not\n\n{text}", ending)
            return
    _add_unprovoked(result, target, ending, traces.last_victim)


def _add_unprovoked(result: Result, target: Target, ending: Ending, victim: str) -> None:
    provocation = f"hooking and calling the {victim} victim, with no probe armed"
    replay = target.replay("sweep", "--victim", victim)
    finding = Finding(ending, "unarmed", provocation, replay, provoked=False)
    blame(result, [finding], target, lambda bare: trace(bare, [victim]).execution.ending)


def _window_finding(target: Target, window: Window) -> Finding:
    first = window.armings[0]
    replay = target.replay("sweep", "--victim", first.victim, "--site", first.key)
    return Finding(window.ending, window.method, str(window), replay, window)


def _control(bare: Target, victims: Sequence[str]) -> Ending:
    probing = Probing(bare)
    path = probing.arm([Arming(victim, Step.CALL, ORIGINAL, 1) for victim in victims])
    endings = [each.ending for each in path if each.ending] + [e for _, e in probing.unprovoked]
    return next(iter(endings), Ending(Outcome.PASSED))


def _unreachable(site: Site) -> str:
    return (
        f"native code calls the original, and no probe can go there: {describe(site)}. Only the "
        "hammer covers it; pass --arthook-trust-hammer to accept that"
    )
