"""Folds a sweep's ledger into a result's evidence, doubts and coverage. Nothing here runs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import (
    Ledger,
    NoBreakpoints,
    NotFollowed,
    Rounds,
    Trace,
    Unprovoked,
)
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.coverage import coverage_of
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Allocation, Effect, PauseResult
from pytest_arthook.results.places import ORIGINAL, describe, is_ours
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival, Stage
from pytest_arthook.scenarios.hook_life import CALL

LISTED_SITES = 5
_TRUST = "Only the hammer covers it; pass --arthook-trust-hammer to accept that"
_NOT_FOLLOWED = (
    "some generated code could not be followed: its protection may not be changed, or it is very "
    "long, runs in a signal's handler, traps, or authenticates a pointer as it jumps"
)
_TOOK_EFFECT = (Effect.MOVED, Effect.OVERLAPPED, Effect.SURVIVED, Effect.BLOCKED)
WHY_UNPROVEN = {
    Effect.UNMOVED: "a GC did not move the victim's class and objects",
    Effect.NOT_OVERLAPPED: "no GC could be held under way",
    Effect.GUARD_HELD: "the guard that refused the GC may have been held from before the step",
    Effect.STILL_WAITING: "the rival's wait has a time limit that is too long to wait out",
    Effect.NOT_REACHED: "not probed, as the site was not reached again",
    Effect.GC_STUCK: "not probed, as gc() cannot return there",
    Effect.NOT_RUN: "not probed, as the run ended first",
}


def add_pauses(result: Result, scope: SweepScope) -> None:
    """Counts the path's effects, and doubts each pause that is unproven."""
    path = result.path or []
    effects = Counter(each.effect for each in path)
    has_stopped = scope.stop_at_fault and effects[Effect.FAULT]
    for effect, why in WHY_UNPROVEN.items():
        unproven = [each for each in path if each.effect is effect]
        if unproven and not (has_stopped and effect is Effect.NOT_RUN):
            listed = "".join(f"\n  {each.pause}" for each in unproven[:LISTED_SITES])
            endings = [each.ending for each in unproven[:1] if each.ending]
            result.doubt(f"at {len(unproven)} of {len(path)} probes, {why}{listed}", *endings)
    counts = {
        "sites_reached": result.sites_reached,
        "native_sites_reached": len({x.pause.site for x in path if x.pause.site.is_native}),
        "generated_sites_reached": len({x.pause.site for x in path if x.pause.site.is_generated}),
        "probes_armed": len(path) - effects[Effect.NOT_RUN] - effects[Effect.PASSED_OVER],
    }
    shown = [Effect.MOVED, Effect.REFUSED] if Rival.GC in scope.rivals else []
    shown += (x for x in (*_TOOK_EFFECT[1:], Effect.PASSED_OVER) if effects[x])
    result.evidence.update(counts | {f"probes_{x.name.lower()}": effects[x] for x in shown})


def add_coverage(result: Result, exploration: Exploration, catalog: SiteCatalog) -> None:
    scope, ledger, path = exploration.scope, exploration.ledger, result.path or []
    reached = (site for each in path for site in (each.pause.site, *each.pause.twins))
    included = filter(catalog.includes, catalog.by_id.values())
    sites = [each for each in included if not (is_ours(each) or each.is_users)]
    result.coverage = coverage_of(sites, reached, catalog.left_out)
    result.allocations = list(_allocations(ledger))
    result.notes.append(str(result.coverage))
    if scope.stages != tuple(Stage) and not scope.stop_at_fault:
        result.notes.append(f"only these stages were swept: {', '.join(scope.stages)}")
    if not result.findings:
        result.doubts += idle_rivals(path)
    if catalog.target.options["trust_hammer"]:
        result.notes += _dex_gaps(catalog)
    else:
        gaps = [*_native_gaps(catalog, ledger), *_dex_gaps(catalog)]
        gaps += [_NOT_FOLLOWED] if ledger.of(NotFollowed) else []
        result.doubts += (f"{gap}. {_TRUST}" for gap in gaps)


def idle_rivals(path: Sequence[PauseResult]) -> Iterator[str]:
    effects: dict[Rival, set[Effect]] = {}
    for each in path:
        effects.setdefault(each.pause.line.action.rival, set()).add(each.effect)
    for rival, seen in effects.items():
        if rival is Rival.GC and Effect.MOVED not in seen:
            yield "no probe moved the victim's class"
        elif seen.isdisjoint(_TOOK_EFFECT):
            yield f"{rival.noun} never ran"


def ending_of_control(exploration: Exploration) -> Ending:
    """It has survived only if each of its own provocations took."""
    path = exploration.path()
    endings = [each.ending for each in path if each.ending]
    endings += (each.ending for each in exploration.ledger.of(Unprovoked))
    endings += (
        Ending(Outcome.INCONCLUSIVE, WHY_UNPROVEN.get(each.effect, "the GC was refused"))
        for each in path
        if not each.effect.is_proof or each.effect is Effect.REFUSED
    )
    return endings[0] if endings else Ending(Outcome.PASSED)


def _usual_traces(ledger: Ledger) -> list[Trace]:
    """The last of each step."""
    usual = (each for each in ledger.of(Trace) if each.rounds is Rounds.USUAL)
    return list({(each.workload, each.step): each for each in usual}.values())


def _allocations(ledger: Ledger) -> Iterator[Allocation]:
    for trace in (each for each in _usual_traces(ledger) if each.step == CALL):
        for site, count in Counter(trace.sites).items():
            if site.kind in ("new", "array"):
                yield Allocation(trace.workload.name, site, count)


def _dex_gaps(catalog: SiteCatalog) -> Iterator[str]:
    if names := catalog.unprobed_classes:
        some = ", ".join(names[:LISTED_SITES])
        yield f"no probe can go into {len(names)} of the classes that came as dex: {some}"


def _native_gaps(catalog: SiteCatalog, ledger: Ledger) -> list[str]:
    if not catalog.libraries:
        return []
    reasons = [each.reason for each in ledger.of(NoBreakpoints)]
    if reasons or not catalog.has_trap:
        why = reasons[0] if reasons else f"it is {catalog.target.abi} code"
        return [f"no breakpoint can be set in the build's native code, as {why}"]
    gaps = list(catalog.native.problems.values()) if catalog.native else []
    if entry := next(_unseen_entries(_usual_traces(ledger)), None):
        gaps.append(
            f"no site was reached in the native code that runs from {describe(entry)}. Its library "
            "may be loaded under another name, or that code may be assembly with no unwind data"
        )
    return gaps


def _unseen_entries(traces: Sequence[Trace]) -> Iterator[Site]:
    """The build's native methods that were called, and in whose code no site was then reached."""
    has_native = any(site.is_native for each in traces for site in each.sites)
    for sites in (each.sites for each in traces):
        before_original = [sites[sites.index(ORIGINAL) - 1]] if ORIGINAL in sites[1:] else []
        yield from (x for x in (before_original if has_native else sites) if x.calls_native)
