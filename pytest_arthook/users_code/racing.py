"""Pauses a user's code at every site against every rival, and says whose fault each failure is."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM
from pytest_arthook.builds.build import Probes
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Exemption, Unprovoked
from pytest_arthook.engine.windows import find_windows
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Pause
from pytest_arthook.results.result import HAMMER, CutShort, Result, Scope
from pytest_arthook.results.rivals import Action, Rival
from pytest_arthook.results.windows import Window, assembly_of
from pytest_arthook.scenarios import sweep_evidence
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.replay import pauses_for_key
from pytest_arthook.scenarios.sweep import control_of_rivals, cut_short, make_pauses
from pytest_arthook.toolchain.trap import trap_library
from pytest_arthook.users_code.hammering import hammer_users_code, is_own_judgement
from pytest_arthook.users_code.request import Request
from pytest_arthook.users_code.stacks import lines_running, trimmed
from pytest_arthook.users_code.survey import Survey, Surveyor
from pytest_arthook.users_code.workload import UsersCode

_NO_RACE = "it passed with no rival, and has no Race.run"
_NO_SITE = "it passed with no rival, but reached no site of the build, so no rival was tried"
_NO_FIELD_SITES = "this device has no sites at fields, so Race.run was paused only at calls"
# A build that fails in one wave is spared the next, and after these come all the other pauses.
_WAVES: tuple[Callable[[Pause], bool], ...] = (
    lambda x: x.hit == 1 and not (x.site.is_machine_code or x.site.is_users),
    lambda x: x.hit <= 2,
)


def race(target: Target, code: UsersCode, request: Request, plain: Result) -> Result:
    """For code that has passed plain. Its pauses share a process if they can."""
    target = replace(target, build=request.fitted(target.framework))
    if not trap_library(target.abi) and (request.rivals != (Rival.GC,) or code.program.has_races):
        return replace(plain, doubts=[f"no thread can be paused in a process of {target.abi}"])
    surveyor, notes = Surveyor(target, code, request, []), list(plain.notes)
    for repeats in (True, False):
        result = replace(plain, findings=[], doubts=[], unanswered=[], notes=list(notes), path=[])
        result.evidence, result.scope = dict(plain.evidence), Scope(left_out={HAMMER})
        survey = surveyor.best(repeats=repeats)
        if (why := _try(result, surveyor, survey)) is None:
            break
        notes += [f"each pause had a process of its own, as {why}"] if why else []
    absorb(result, surveyor.executions, with_guards=False)
    return result


def _try(result: Result, surveyor: Surveyor, survey: Survey) -> str | None:
    """Fills the result, or says why the pauses cannot share a process."""
    request, repeats = surveyor.request, survey.launch.repeats
    if failure := survey.failure:
        if repeats:
            return _does_not_repeat(failure)
        _add_survey_failure(result, surveyor, survey, failure)
    elif not survey.has_something_to_race:
        result.skip_reason = _NO_RACE if request.rivals == (Rival.RACE,) else _NO_SITE
        result.path = None
    else:
        try:
            _make_pauses(survey, request)
        except KeyboardInterrupt:
            raise _cut_short(result, surveyor, survey) from None
        result.path = survey.exploration.path()
        windows = find_windows(result.path)
        if repeats and (why := _distrust(surveyor, survey, windows)) is not None:
            return why
        _add_findings(result, surveyor, survey, windows)
        _add_evidence(result, survey, request)
        if Rival.GC in request.rivals and not (result.findings or result.trouble or request.site):
            hammer_users_code(result, surveyor.target, surveyor.code, request, survey.launch)
    return None


def _make_pauses(survey: Survey, request: Request) -> None:
    exploration, wanted = survey.exploration, survey.wanted
    if request.site is not None:
        wanted = pauses_for_key(survey.catalog, exploration, wanted, request.site)
    for is_in_wave in () if request.exhaustive or request.site else _WAVES:
        exploration.race(survey.executor, list(filter(is_in_wave, wanted)))
        if find_windows(exploration.path()):
            return
    exploration.race(survey.executor, wanted)


def _cut_short(result: Result, surveyor: Surveyor, survey: Survey) -> CutShort:
    """A test's own failure in a shared process may be wear, which there is no time to rule out."""
    result.path, repeats = survey.exploration.path(), survey.launch.repeats
    windows = (x for x in find_windows(result.path) if not (repeats and is_own_judgement(x.ending)))
    result.findings += (_finding(surveyor, survey.exploration, each) for each in windows)
    return cut_short(result, survey.exploration.scope)


def _does_not_repeat(ending: Ending) -> str:
    if ending.outcome is Outcome.SKIPPED:
        return ending.detail.partition(": ")[2] or ending.detail
    first_line = ending.detail.partition("\n")[0]
    return f"it does not repeat in one ({ending.outcome}: {first_line[:200]})"


def _distrust(surveyor: Surveyor, survey: Survey, windows: Sequence[Window]) -> str | None:
    """A test that wears out as it repeats must not be taken for one that a rival broke."""
    for window in (each for each in windows if is_own_judgement(each.ending)):
        again, executions = make_pauses(survey.catalog, [window.lead])
        survey.executor.executions += executions
        if not find_windows(again.path()):
            return _does_not_repeat(window.ending)
    if windows:
        return None
    if deaths := survey.exploration.ledger.of(Unprovoked):
        return _does_not_repeat(deaths[0].ending)
    if any(each.effect is Effect.UNMOVED for each in survey.exploration.path()):
        return "a GC did not move its classes when it repeated"
    # A replay line does not say how its pause was made.
    return "" if surveyor.request.site else None


def _add_findings(
    result: Result, surveyor: Surveyor, survey: Survey, windows: Sequence[Window]
) -> None:
    findings = [_finding(surveyor, survey.exploration, each) for each in windows]
    result.findings += (each for each in findings if is_own_judgement(each.ending))
    others = [each for each in findings if not is_own_judgement(each.ending)]
    [life] = hook_lives(surveyor.target.registry, [DEFAULT_VICTIM])
    # Nothing of ours can stand for the user's other lambda.
    actions = {x.lead.line.action for x in windows} - {Action.RACE} or {Action.GC}
    pairs = [(life, action) for action in sorted(actions)]
    blame(result, others, surveyor.target, partial(control_of_rivals, pairs=pairs))
    deaths = {x.ending.signature: x.ending for x in survey.exploration.ledger.of(Unprovoked)}
    for ending in deaths.values():
        result.add(_unprovoked(surveyor, ending, "now and then, with no rival at work"))


def _finding(surveyor: Surveyor, exploration: Exploration, window: Window) -> Finding:
    replay = surveyor.code.replay([*surveyor.request.rival_words, "--site", window.lead.key])
    running = lines_running(exploration.ledger, window.lead)
    notes = (*([f"your code was running {running}"] if running else []), *assembly_of(window))
    return Finding(trimmed(window.ending), window.method, str(window), replay, window, notes=notes)


def _unprovoked(surveyor: Surveyor, ending: Ending, when: str) -> Finding:
    code = surveyor.code
    replay = code.replay(surveyor.request.rival_words)
    return Finding(trimmed(ending), "unarmed", f"{code.title}, {when}", replay, provoked=False)


def _add_survey_failure(result: Result, surveyor: Surveyor, survey: Survey, ending: Ending) -> None:
    finding = _unprovoked(surveyor, ending, "in a process of its own, and a GC after it")
    if not ending.outcome.is_fault:
        result.add(finding)
    elif surveyor.with_no_probes(survey).failure is None:
        result.doubt(f"it fails with probes and passes without\n\n{finding.explain()}", ending)
    elif is_own_judgement(ending):
        result.doubt(f"it passes only after other classes' tests\n\n{finding.explain()}", ending)
    else:
        result.add(finding)
        result.doubt("no rival was tried, as it fails with none")


def _add_evidence(result: Result, survey: Survey, request: Request) -> None:
    exploration, catalog, path = survey.exploration, survey.catalog, result.path or []
    sweep_evidence.add_pauses(result, exploration.scope)
    result.evidence["own_sites_reached"] = len(
        {x.pause.site for x in path if x.pause.site.is_users}
    )
    result.evidence["hooked_classes"] = max(survey.reported("hooked_classes"), default=0)
    result.notes += {f"skipped {x.reason}": None for x in exploration.ledger.of(Exemption)}
    if not path:
        result.doubt("there was no site at which those rivals could act")
    if request.site is not None:
        result.scope.is_narrowed = True
        return
    sweep_evidence.add_coverage(result, exploration, catalog)
    if any(survey.reported("races")) and catalog.probes is not Probes.ALL:
        result.doubt(_NO_FIELD_SITES)
    result.scope.swept = set() if request.skip else {each.pause.line.section for each in path}
