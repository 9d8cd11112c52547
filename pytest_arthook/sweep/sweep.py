"""Finds a build's windows: pauses at each site that a hook's life reaches, for each rival."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_names
from pytest_arthook.results.armings import Arming, Effect, Probed, Step
from pytest_arthook.results.coverage import coverage_of
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.places import ORIGINAL, describe, is_ours
from pytest_arthook.results.result import HAMMER, CutShort, Result, Scope, scenario_of
from pytest_arthook.results.rivals import OTHER_RIVALS, Rival, Stage
from pytest_arthook.results.windows import Window
from pytest_arthook.sweep.echoes import arm_sparing_echoes
from pytest_arthook.sweep.plan import plan
from pytest_arthook.sweep.probing import Probing
from pytest_arthook.sweep.reach import Reach, Terrain
from pytest_arthook.sweep.sporadic import settle_unreached, without_passing_paths
from pytest_arthook.sweep.trace import Traces, trace
from pytest_arthook.sweep.windows import find_windows

LISTED_SITES = 5
_NOT_ATOMIC = "the adapter does not promise HOOKS_ATOMICALLY"
_TRUST = "Only the hammer covers it; pass --arthook-trust-hammer to accept that"
_SPARED = (
    "native code that victims share in hooking and unhooking was probed whole for the first of "
    "them; `sweep --exhaustive` probes it for each"
)

_WHY_UNPROVEN = {
    Effect.UNMOVED: "a GC did not move the victim's class and objects",
    Effect.NOT_REACHED: "not probed, as the site was not reached again",
    Effect.GC_STUCK: "not probed, as gc() cannot return there",
    Effect.NOT_RUN: "not probed, as the run ended first",
}


def sweep(target: Target, reach: Reach) -> Result:
    terrain, result = Terrain(target, reach), Result(scenario_of(reach.rivals), path=[])
    if not terrain.has_trap and reach.rivals != (Rival.GC,):
        result.doubt(f"no thread can be paused in a process of {target.abi}, only in a 64-bit one")
        return result
    traces, probing = trace(terrain, reach.victims), Probing(terrain)
    if traces.execution.ending.outcome is not Outcome.PASSED:
        _add_unarmed(result, terrain, traces)
    elif armings := _planned(result, terrain, traces):
        if traces.no_breakpoints:
            terrain.native = None
        try:
            spared = arm_sparing_echoes(probing, armings)
            settle_unreached(probing)
        except KeyboardInterrupt:
            add_probes(result, probing, with_control=False)
            result.doubt("the sweep was interrupted, before its control run")
            raise CutShort(result) from None
        add_probes(result, probing)
        _add_coverage(result, terrain)
        if spared:
            result.evidence["probes_spared"] = spared
            result.notes.append(_SPARED)
        if not result.findings:
            _doubt_idle_rivals(result, result.path or [])
        if not target.options["trust_hammer"]:
            result.doubts += (f"{gap}. {_TRUST}" for gap in _native_gaps(terrain, traces))
    if result.findings and (not result.path or any(not each.provoked for each in result.findings)):
        # So that listing this fault as known does not make a pass of it.
        result.doubt("the sweep stopped short, as the build fails with no probe armed")
    absorb(result, [traces.execution, *probing.executions])
    return result


def add_probes(result: Result, probing: Probing, *, with_control: bool = True) -> None:
    terrain, target = probing.terrain, probing.terrain.target
    path = result.path = without_passing_paths(probing.path)
    windows = find_windows(path)
    findings = [_window_finding(target, window) for window in windows]
    if with_control:
        blame(result, findings, target, lambda bare: _control(bare, [x.lead for x in windows]))
        for arming, ending in {each[1].signature: each for each in probing.unprovoked}.values():
            _add_unprovoked(result, terrain, ending, arming.victim, arming.rival)
    else:
        result.findings += findings
    for effect, why in _WHY_UNPROVEN.items():
        unproven = [each for each in path if each.effect is effect]
        if unproven and not (effect is Effect.NOT_RUN and probing.stopped_early):
            listed = "".join(f"\n  {each.arming}" for each in unproven[:LISTED_SITES])
            endings = [each.ending for each in unproven[:1] if each.ending]
            result.doubt(f"at {len(unproven)} of {len(path)} probes, {why}{listed}", *endings)
    effects = Counter(each.effect for each in path)
    counts = {
        "sites_reached": result.sites_reached,
        "native_sites_reached": len({x.arming.site for x in path if x.arming.site.is_native}),
        "probes_armed": len(path) - effects[Effect.NOT_RUN] - effects[Effect.PASSED_OVER],
    }
    shown = [Effect.MOVED, Effect.REFUSED] if Rival.GC in terrain.reach.rivals else []
    shown += (x for x in (Effect.SURVIVED, Effect.BLOCKED, Effect.PASSED_OVER) if effects[x])
    result.evidence.update(counts | {f"probes_{x.name.lower()}": effects[x] for x in shown})


def _planned(result: Result, terrain: Terrain, traces: Traces) -> list[Arming]:
    reach = terrain.reach
    rivals = [x for x in reach.rivals if not traces.no_unhook_rival or x is not Rival.UNHOOK]
    stages = [each for each in reach.stages if traces.can_remove or each is not Stage.REMOVE]
    armings, skipped = plan(traces.rounds, stages, rivals), _skipped(reach, traces)
    if armings:
        result.notes += (f"skipped {each}" for each in skipped)
        result.allocations, result.scope = traces.allocations(), _scope(terrain, armings)
    else:
        result.skip_reason = "; ".join(skipped) or "those stages have no site for those rivals"
    return armings


def _skipped(reach: Reach, traces: Traces) -> list[str]:
    skipped = [f"the {x} victim: {why}" for x, why in traces.unsupported.items()]
    if Rival.UNHOOK in reach.rivals and traces.no_unhook_rival:
        skipped.append(f"the unhook rival: {traces.no_unhook_rival}")
    if Rival.HOOK in reach.rivals and not traces.hooks_atomically:
        skipped.append(f"two changes to one method at once: {_NOT_ATOMIC}")
    return skipped


def _scope(terrain: Terrain, armings: Sequence[Arming]) -> Scope:
    reach = terrain.reach
    swept = {(each.victim, each.step.stage, each.rival) for each in armings}
    is_whole = (
        set(reach.victims) == set(victim_names(terrain.target.registry))
        and reach.stages == tuple(Stage)
        and reach.rivals in ((Rival.GC,), OTHER_RIVALS)
    )
    return Scope(set() if reach.skip else swept, bool(reach.skip) or not is_whole, {HAMMER})


def _add_coverage(result: Result, terrain: Terrain) -> None:
    reach, reached = terrain.reach, (each.arming.site for each in result.path or ())
    sites = [x for x in terrain.by_id.values() if terrain.includes(x) and not is_ours(x)]
    result.coverage = coverage_of(sites, reached, terrain.left_out)
    result.notes.append(str(result.coverage))
    if reach.stages != tuple(Stage) and not reach.stop_at_fault:
        result.notes.append(f"only these stages were swept: {', '.join(reach.stages)}")


def _doubt_idle_rivals(result: Result, path: Sequence[Probed]) -> None:
    for rival in dict.fromkeys(each.arming.rival for each in path):
        effects = {each.effect for each in path if each.arming.rival is rival}
        if rival is Rival.GC and Effect.MOVED not in effects:
            result.doubt("no probe moved the victim's class")
        elif not effects & {Effect.MOVED, Effect.SURVIVED, Effect.BLOCKED}:
            result.doubt(f"{rival.noun} never ran")


def _native_gaps(terrain: Terrain, traces: Traces) -> list[str]:
    if not terrain.libraries:
        return []
    if why := traces.no_breakpoints or (
        not terrain.has_trap and f"it is {terrain.target.abi} code"
    ):
        return [f"no breakpoint can be set in the build's native code, as {why}"]
    gaps = list(terrain.native.problems.values()) if terrain.native else []
    if entry := next(iter(traces.unseen_entries), None):
        gaps.append(
            f"no site was reached in the native code that runs from {describe(entry)}. Its library "
            "may be loaded under another name, or that code may be assembly with no unwind data"
        )
    return gaps


def _add_unarmed(result: Result, terrain: Terrain, traces: Traces) -> None:
    ending, target = traces.execution.ending, terrain.target
    if traces.own_gc is not None and ending.outcome.is_fault:
        window = Window((traces.own_gc,), traces.own_gc, ending, self_provoked=True)
        replay = target.replay("sweep", "--victim", window.victim)
        result.findings.append(Finding(ending, window.method, str(window), replay, window))
        return
    if ending.outcome.is_fault:
        shipped = trace(terrain, terrain.reach.victims, probed=False).execution.ending
        if not shipped.outcome.is_fault:
            text = Finding(ending, "unarmed", "the probed build, with no probe armed").explain()
            result.doubt(f"the probed build fails where the shipped one does not\n\n{text}", ending)
            return
    _add_unprovoked(result, terrain, ending, traces.last_victim, Rival.GC)


def _add_unprovoked(
    result: Result, terrain: Terrain, ending: Ending, victim: str, rival: Rival
) -> None:
    def control(bare: Target) -> Ending:
        return trace(replace(terrain, target=bare), [victim]).execution.ending

    provocation = f"hooking and calling the {victim} victim, with no probe armed"
    if rival is not Rival.GC:
        provocation += f", before or after {rival.noun}"
    replay = terrain.target.replay("sweep", "--victim", victim, *_rival_words(rival))
    finding = Finding(ending, "unarmed", provocation, replay, provoked=False)
    blame(result, [finding], terrain.target, control)


def _window_finding(target: Target, window: Window) -> Finding:
    words = ("--victim", window.victim, *_rival_words(window.rival), "--site", window.lead.key)
    return Finding(
        window.ending, window.method, str(window), target.replay("sweep", *words), window
    )


def _rival_words(rival: Rival) -> list[str]:
    return [] if rival is Rival.GC else ["--rival", rival.value]


def _control(bare: Target, leads: Sequence[Arming]) -> Ending:
    armings = dict.fromkeys(Arming(x.victim, Step.CALL, ORIGINAL, 1, x.rival) for x in leads)
    probing = Probing(Terrain(bare, Reach((), stop_at_fault=True)))
    endings = [each.ending for each in probing.arm(list(armings)) if each.ending]
    return next(
        iter(endings + [ending for _, ending in probing.unprovoked]), Ending(Outcome.PASSED)
    )
