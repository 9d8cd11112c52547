"""`run_tests`, and the work of `compare` and `bisect` when they are given tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from typing_extensions import Unpack

from pytest_arthook.api.gate import Gate
from pytest_arthook.api.holding import held, hold_asked
from pytest_arthook.api.reports import Report
from pytest_arthook.api.session import Session, Unit, reporting
from pytest_arthook.api.sources import BuildSource, any_build
from pytest_arthook.builds.junit_suite import compile_tests, no_tests
from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.comparison.users_tests import compare_test
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import DEFAULT_TIMEOUT_S, Options, listed, paths_of
from pytest_arthook.results.judge import NOTHING_EXPECTED, Expectation
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios.replay import site_asked
from pytest_arthook.users_code.junit import JUnitRun, is_chosen
from pytest_arthook.users_code.request import Request, rivals_asked

# The name of a result that stands for all the tests, where none could run.
ALL_TESTS = "tests"


@dataclass(frozen=True)
class Selection:
    paths: Sequence[Path]
    request: Request
    only: Sequence[str] = ()
    # How long a replay may wait at its site.
    hold_s: float | None = None


def run_tests(
    build: BuildSource,
    paths: Sequence[str | Path] | Path,
    *,
    rivals: Sequence[str] | None = None,
    only: Sequence[str] | None = None,
    skip: Sequence[str] | None = None,
    exhaustive: bool = False,
    site: str | None = None,
    hold: bool = False,
    hold_for: float | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    known: str | Path | None = None,
    update_known: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Runs JUnit 4 tests against a build: each plain, and then against the rivals."""
    with reporting(options, known) as session:
        if site is not None and (known is not None or len(listed(only)) != 1):
            raise UsageError("--site goes with one --only, and not with --known")
        gate = Gate(known, update=update_known)
        chosen = selection(paths, rivals, skip, exhaustive or known is not None, timeout)
        request = replace(chosen.request, site=site_asked(site))
        hold_s = hold_asked(session, site, hold, hold_for)
        chosen = Selection(chosen.paths, request, listed(only), hold_s)
        run_on(session, any_build(build), chosen, gate)
        changes = gate.close(session)
    return Report(tuple(session.records), changes, tuple(session.problems))


def selection(
    paths: Sequence[str | Path] | Path,
    rivals: Sequence[str] | None,
    skip: Sequence[str] | None,
    exhaustive: bool,
    timeout: float,
) -> Selection:
    if not paths_of(paths):
        raise UsageError("name a file, a folder or a jar of tests")
    asked = rivals_asked(listed(rivals), (Rival.GC,))
    return Selection(paths_of(paths), Request(asked, listed(skip), exhaustive, timeout_s=timeout))


def run_on(session: Session, spec: BuildSpec, chosen: Selection, gate: Gate) -> None:
    def work(runs: Sequence[JUnitRun], name: str, slot: Slot) -> list[Result]:
        target = partial(rig.target, slot, rig.plan.builds[0])
        if chosen.hold_s is None:
            return [runs[0].result(name, target)]
        return [held(target(), chosen.hold_s, lambda on: runs[0].result(name, lambda: on))]

    session.options["tests"] = chosen.paths
    with session.rig([spec], needs_adapter=False) as rig:
        gate.require_names(rig.registry)
        _perform(session, rig, chosen, work, [gate.expected])


def compare_on(session: Session, specs: Sequence[BuildSpec], chosen: Selection, runs: int) -> None:
    def again(at: int, name: str, slot: Slot) -> Result:
        target = rig.target(slot, rig.plan.builds[at])
        run = JUnitRun(target, chosen.paths, chosen.request)
        run.run_plain()
        return run.result(name, lambda: target)

    def work(pair: Sequence[JUnitRun], name: str, slot: Slot) -> list[Result]:
        targets = (partial(rig.target, slot, each) for each in rig.plan.builds)
        before, after = (run.result(name, each) for run, each in zip(pair, targets, strict=True))
        more = partial(again, 0, name, slot), partial(again, 1, name, slot)
        before, after = compare_test(before, after, more, runs)
        after.comparison = after.comparison and replace(after.comparison, is_one_of_several=True)
        return [before, after]

    session.options["tests"] = chosen.paths
    with session.rig(specs, needs_adapter=False) as rig:
        _perform(session, rig, chosen, work, [Expectation(is_repro=True), NOTHING_EXPECTED])


def _perform(
    session: Session,
    rig: Rig,
    chosen: Selection,
    work: Callable[[Sequence[JUnitRun], str, Slot], list[Result]],
    expected: Sequence[Expectation],
) -> None:
    """Only a device can list the tests, so their units are made once each has run them plain."""

    def plain(slot: Slot) -> list[Result]:
        targets = (rig.target(slot, each) for each in rig.plan.builds)
        runs = [JUnitRun(each, chosen.paths, chosen.request) for each in targets]
        names = [name for run in runs for name in _run_plain(run, chosen.only)]
        ran[session.group_of(slot)] = runs, dict.fromkeys(names)
        return []

    def one(name: str, slot: Slot) -> list[Result]:
        runs, names = ran.get(session.group_of(slot), ((), {}))
        return work(runs, name, slot) if name in names else []

    ran: dict[object, tuple[Sequence[JUnitRun], dict[str, None]]] = {}
    for build in rig.plan.builds:
        compile_tests(chosen.paths, chosen.request.fitted(build))
    session.perform(rig, [Unit(ALL_TESTS, f"{ALL_TESTS}[{{}}]", plain, expected)])
    every = dict.fromkeys(name for _, names in ran.values() for name in names)
    if ran and not every:
        raise no_tests(chosen.paths)
    units = [Unit(x, x.replace("#", "::", 1) + "[{}]", partial(one, x), expected) for x in every]
    session.perform(rig, units)


def _run_plain(run: JUnitRun, only: Sequence[str]) -> list[str]:
    if not only:
        return run.run_plain()
    tests = run.listed()
    for name in only:
        if not any(is_chosen(each, name) for each in tests):
            some = ", ".join(each.name for each in tests[:5])
            raise UsageError(f"no test is named {name!r}; there are {len(tests)}, such as {some}")
    return run.run_plain([each for each in tests if any(is_chosen(each, x) for x in only)])
