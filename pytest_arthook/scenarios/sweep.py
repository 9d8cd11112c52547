"""Finds a build's windows: has the engine explore it, and says whose fault each failure is."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import Execution, absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_names
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.executor import DeviceExecutor
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Exemption, SurveyFailure, Unprovoked
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.windows import find_windows
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Line, Pause
from pytest_arthook.results.places import ORIGINAL
from pytest_arthook.results.result import HAMMER, CutShort, Result, Scope, scenario_of
from pytest_arthook.results.rivals import GC_RIVALS, OTHER_RIVALS, Action, Rival, Stage
from pytest_arthook.results.windows import Window, assembly_of
from pytest_arthook.results.workloads import Workload
from pytest_arthook.scenarios import sweep_evidence
from pytest_arthook.scenarios.hook_life import CALL

# Given what the survey wants, says which pauses to make.
Choice = Callable[[Exploration, list[Pause]], list[Pause]]


def sweep(target: Target, scope: SweepScope) -> Result:
    catalog = SiteCatalog(target, scope)
    result, exploration = explore(catalog)
    if result.path:
        result.scope = _scope_of(target, scope, (each.pause for each in result.path))
        sweep_evidence.add_coverage(result, exploration, catalog)
    return result


def explore(
    catalog: SiteCatalog, choose: Choice = lambda _, wanted: wanted
) -> tuple[Result, Exploration]:
    target, scope = catalog.target, catalog.scope
    result, exploration = Result(scenario_of(scope.rivals), path=[]), Exploration(scope)
    if not catalog.has_trap and not scope.only_collects:
        result.doubt(f"no thread can be paused in a process of {target.abi}, only in a 64-bit one")
        return result, exploration
    executor = DeviceExecutor(target, catalog)
    wanted = exploration.survey(executor, catalog.java_sites)
    skipped = list(dict.fromkeys(each.reason for each in exploration.ledger.of(Exemption)))
    if failures := exploration.ledger.of(SurveyFailure):
        _add_survey_failure(result, catalog, failures[0])
    elif pauses := choose(exploration, wanted):
        result.notes += (f"skipped {each}" for each in skipped)
        try:
            exploration.race(executor, pauses)
        except KeyboardInterrupt:
            result.path = exploration.path()
            result.findings += (_finding(target, each) for each in find_windows(result.path))
            raise cut_short(result, scope) from None
        _add_races(result, catalog, exploration)
    else:
        result.skip_reason = "; ".join(skipped) or "those stages have no site for those rivals"
    if result.findings and (not result.path or any(not each.provoked for each in result.findings)):
        # So that listing this fault as known does not make a pass of it.
        result.doubt("the sweep stopped short, as the build fails with no probe armed")
    absorb(result, executor.executions)
    return result, exploration


def cut_short(result: Result, scope: SweepScope) -> CutShort:
    """For a result that has its path and its findings as they stood at Ctrl-C."""
    sweep_evidence.add_pauses(result, scope)
    result.doubt("the sweep was interrupted, before its control run")
    return CutShort(result)


def make_pauses(catalog: SiteCatalog, pauses: list[Pause]) -> tuple[Exploration, list[Execution]]:
    """With no survey, for pauses that are sure to come."""
    exploration = Exploration(replace(catalog.scope, stop_at_fault=True))
    executor = DeviceExecutor(catalog.target, catalog)
    exploration.race(executor, pauses)
    return exploration, executor.executions


def _add_races(result: Result, catalog: SiteCatalog, exploration: Exploration) -> None:
    result.path = exploration.path()
    windows = find_windows(result.path)
    findings = [_finding(catalog.target, window) for window in windows]
    pairs = dict.fromkeys((x.lead.line.workload, x.lead.line.action) for x in windows)
    blame(result, findings, catalog.target, lambda bare: control_of_rivals(bare, pairs))
    for each in {x.ending.signature: x for x in exploration.ledger.of(Unprovoked)}.values():
        line = each.pause.line
        _add_unprovoked(result, catalog, each.ending, line.workload, line.action.rival)
    sweep_evidence.add_pauses(result, catalog.scope)


def _scope_of(target: Target, scope: SweepScope, pauses: Iterable[Pause]) -> Scope:
    is_whole = (
        {each.name for each in scope.workloads} == set(victim_names(target.registry))
        and scope.stages == tuple(Stage)
        and scope.rivals in (GC_RIVALS, OTHER_RIVALS)
    )
    swept = set() if scope.skip else {line.section for line in {each.line for each in pauses}}
    return Scope(swept, bool(scope.skip) or not is_whole, {HAMMER})


def _add_survey_failure(result: Result, catalog: SiteCatalog, failure: SurveyFailure) -> None:
    ending, target = failure.ending, catalog.target
    if failure.own_gc is not None and ending.outcome.is_fault:
        window = Window((failure.own_gc,), failure.own_gc, ending, self_provoked=True)
        replay = target.replay("sweep", "--victim", window.victim)
        result.findings.append(Finding(ending, window.method, str(window), replay, window))
    elif ending.outcome.is_fault and not _survey(catalog, has_probes=False).outcome.is_fault:
        text = Finding(ending, "unarmed", "the probed build, with no probe armed").explain()
        result.doubt(f"the probed build fails where the shipped one does not\n\n{text}", ending)
    else:
        _add_unprovoked(result, catalog, ending, failure.workload, Rival.GC)


def _survey(catalog: SiteCatalog, *, has_probes: bool = True) -> Ending:
    executor = DeviceExecutor(catalog.target, catalog, has_probes)
    Exploration(catalog.scope).survey(executor, ())
    return executor.executions[-1].ending


def _add_unprovoked(
    result: Result, catalog: SiteCatalog, ending: Ending, workload: Workload, rival: Rival
) -> None:
    provocation = f"hooking and calling {workload.title}, with no probe armed"
    if rival is not Rival.GC:
        provocation += f", before or after {rival.noun}"
    replay = catalog.target.replay("sweep", "--victim", workload.name, *_rival_words(rival))
    finding = Finding(ending, "unarmed", provocation, replay, provoked=False)
    alone = replace(catalog.scope, workloads=(workload,))
    blame(result, [finding], catalog.target, lambda bare: _survey(SiteCatalog(bare, alone)))


def _finding(target: Target, window: Window) -> Finding:
    words = ("--victim", window.victim, *_rival_words(window.rival), "--site", window.lead.key)
    replay, notes = target.replay("sweep", *words), assembly_of(window)
    return Finding(window.ending, window.method, str(window), replay, window, notes=notes)


def _rival_words(rival: Rival) -> list[str]:
    return [] if rival is Rival.GC else ["--rival", rival.value]


def control_of_rivals(bare: Target, pairs: Iterable[tuple[Workload, Action]]) -> Ending:
    """Each action, inside the original."""
    pauses = [Pause(Line(workload, CALL, action), ORIGINAL, 1) for workload, action in pairs]
    exploration, _ = make_pauses(SiteCatalog(bare, SweepScope(())), pauses)
    return sweep_evidence.ending_of_control(exploration)
