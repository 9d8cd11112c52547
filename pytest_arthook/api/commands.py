"""The functions that run builds on devices.

Bad input raises an `ArthookError`. Trouble during the run is in the report, as no answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from typing_extensions import Unpack

from pytest_arthook.agent.target import Target
from pytest_arthook.api.gate import Gate
from pytest_arthook.api.holding import held, hold_asked
from pytest_arthook.api.pairs import pair_units, scope_of
from pytest_arthook.api.reports import CompareReport, Report
from pytest_arthook.api.session import Session, Unit, reporting
from pytest_arthook.api.sources import BuildSource, any_build, framework
from pytest_arthook.api.users_tests import compare_on, selection
from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.comparison.pair import DEFAULT_RUNS, CompareRequest
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import DEFAULT_TIMEOUT_S, Options, listed, path_of
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.judge import NOTHING_EXPECTED
from pytest_arthook.results.result import MOVING_GC, Result, scenario_of
from pytest_arthook.results.rivals import Rival
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios.catalogue import run_named, scenario_names
from pytest_arthook.scenarios.hammer import Load
from pytest_arthook.scenarios.moving_gc import hammer_alone
from pytest_arthook.scenarios.replay import replay_site, site_asked
from pytest_arthook.scenarios.sweep import sweep as sweep_target
from pytest_arthook.users_code import main
from pytest_arthook.users_code.request import Request, rivals_asked


def check(
    build: BuildSource,
    *,
    scenarios: Sequence[str] | None = None,
    known: str | Path | None = None,
    update_known: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Runs the conformance suite on a build."""
    with reporting(options, known) as session:
        gate = Gate(known, update=update_known)
        run_suite(session, framework(build), listed(scenarios), gate)
        changes = gate.close(session)
    return Report(tuple(session.records), changes, tuple(session.problems))


def run_suite(session: Session, spec: BuildSpec, scenarios: Sequence[str], gate: Gate) -> None:
    def work(name: str, slot: Slot) -> list[Result]:
        [built] = rig.plan.builds
        target = partial(rig.target, slot, built)
        return [run_named(name, rig.registry, built, target, gate.goes_on)]

    with session.rig([spec]) as rig:
        gate.require_names(rig.registry)
        units = [
            Unit(name, f"test_scenario[{name}-{{}}]", partial(work, name), [gate.expected])
            for name in scenario_names(rig.registry, scenarios)
        ]
        session.perform(rig, units)


def sweep(
    build: BuildSource,
    *,
    victims: Sequence[str] | None = None,
    rivals: Sequence[str] | None = None,
    stages: Sequence[str] | None = None,
    skip: Sequence[str] | None = None,
    exhaustive: bool = False,
    site: str | None = None,
    hold: bool = False,
    hold_for: float | None = None,
    ballast: bool = True,
    known: str | Path | None = None,
    update_known: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Finds every place in a build where a rival does harm. `site` arms only that one."""

    def work(scope: SweepScope, slot: Slot) -> list[Result]:
        target = replace(rig.target(slot, rig.plan.builds[0]), ballast=ballast)
        if key is None:
            return [sweep_target(target, scope)]
        return [held(target, hold_s, partial(replay_site, scope=scope, key=key))]

    with reporting(options, known) as session:
        if site is not None and known is not None:
            raise UsageError("--site cannot go with --known: it looks for one finding alone")
        hold_s = hold_asked(session, site, hold, hold_for)
        key = site_asked(site)
        gate = Gate(known, update=update_known)
        with session.rig([framework(build)]) as rig:
            gate.require_names(rig.registry)
            whole = scope_of(rig, victims, rivals, stages, skip, exhaustive)
            whole = replace(whole, exhaustive=exhaustive or known is not None)
            if site is not None and not rivals:
                whole = replace(whole, rivals=(Rival.GC,))
            if site is not None and len(whole.rivals) > 1:
                raise UsageError("--site takes one rival")
            # The GC's windows and the others' are those of two scenarios.
            units = [
                Unit(
                    scenario_of(each),
                    "sweep[{}]" if each[0].collects else "sweep[interleavings-{}]",
                    partial(work, replace(whole, rivals=each)),
                    [gate.expected],
                )
                for _, group in groupby(whole.rivals, lambda rival: rival.collects)
                if (each := tuple(group))
            ]
            session.perform(rig, units)
        changes = gate.close(session)
    return Report(tuple(session.records), changes, tuple(session.problems))


def compare(
    repro: BuildSource,
    fixed: BuildSource,
    *,
    scenarios: Sequence[str] | None = None,
    tests: Sequence[str | Path] | None = None,
    window: str | None = None,
    victims: Sequence[str] | None = None,
    rivals: Sequence[str] | None = None,
    stages: Sequence[str] | None = None,
    skip: Sequence[str] | None = None,
    exhaustive: bool = False,
    timeout: float = DEFAULT_TIMEOUT_S,
    runs: int = DEFAULT_RUNS,
    calls: int = Load.calls,
    threads: int = Load.threads,
    **options: Unpack[Options],
) -> CompareReport:
    """Gives two builds the same provocation, and says whether the second is a fix."""

    with reporting(options) as session:
        specs = list(map(any_build if tests else framework, (repro, fixed)))
        if specs[0].id == specs[1].id:
            specs = [replace(specs[0], name="repro"), replace(specs[1], name="fixed")]
        if tests and (scenarios or victims or stages or window):
            raise UsageError("--tests cannot go with --scenario, --victim, --stage or --window")
        if tests:
            compare_on(session, specs, selection(tests, rivals, skip, exhaustive, timeout), runs)
        else:
            with session.rig(specs) as rig:
                scope = scope_of(rig, victims, rivals, stages, skip, exhaustive)
                load = Load(calls, threads, scope.workloads[0].name)
                asked = CompareRequest(scope, load, window, runs)
                session.perform(rig, pair_units(rig, asked, listed(scenarios)))
    return CompareReport(tuple(session.records), problems=tuple(session.problems))


def hammer(
    build: BuildSource,
    *,
    victim: str = Load.victim,
    calls: int = Load.calls,
    threads: int = Load.threads,
    collect: bool = True,
    ballast: bool = True,
    **options: Unpack[Options],
) -> Report:
    """Calls through the shipped build while another thread collects. Surviving proves little."""

    def work(target: Target) -> Result:
        return hammer_alone(replace(target, ballast=ballast), load)

    with reporting(options) as session:
        load = Load(calls, threads, victim, collect)
        with session.rig([framework(build)]) as rig:
            _perform(session, rig, "hammer", MOVING_GC, work)
    return Report(tuple(session.records), problems=tuple(session.problems))


def run_main(
    build: BuildSource,
    source: str | Path,
    arguments: Sequence[str] | None = None,
    *,
    rivals: Sequence[str] | None = None,
    skip: Sequence[str] | None = None,
    site: str | None = None,
    hold: bool = False,
    hold_for: float | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    **options: Unpack[Options],
) -> Report:
    """Runs your own main against a build."""

    def work(target: Target) -> Result:
        run = partial(main.run_main, source=path_of(source), arguments=listed(arguments))
        return held(target, hold_s, partial(run, request=request))

    with reporting(options) as session:
        hold_s = hold_asked(session, site, hold, hold_for)
        asked = rivals_asked(listed(rivals), ())
        request = Request(asked, listed(skip), False, site_asked(site), timeout)
        session.options["tests"] = [source]
        with session.rig([any_build(build)], needs_adapter=False) as rig:
            _perform(session, rig, "run", main.MAIN, work)
    return Report(tuple(session.records), problems=tuple(session.problems))


def _perform(
    session: Session,
    rig: Rig,
    command: str,
    scenario: str,
    work: Callable[[Target], Result],
) -> None:
    def on(slot: Slot) -> list[Result]:
        return [work(rig.target(slot, rig.plan.builds[0]))]

    session.perform(rig, [Unit(scenario, f"{command}[{{}}]", on, [NOTHING_EXPECTED])])
