"""`symbols`: whether a build will work on an ART, from that ART's names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from typing_extensions import Unpack

from pytest_arthook.agent.missing_names import tables_of
from pytest_arthook.api.recording import attempt, record
from pytest_arthook.api.reports import SymbolsReport
from pytest_arthook.api.session import Session, open_rig, reporting
from pytest_arthook.api.sources import BuildSource, framework
from pytest_arthook.builds.art_names import mentions, names_in
from pytest_arthook.builds.build import Build
from pytest_arthook.core import clock, progress
from pytest_arthook.core.errors import BuildError, DeviceError, UsageError
from pytest_arthook.core.options import Options, paths_of
from pytest_arthook.core.text import printable
from pytest_arthook.forecast.art_files import GivenArt, read_art
from pytest_arthook.forecast.foretelling import foretell
from pytest_arthook.forecast.matching import likeness_note, match_names
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.forecast.untried import add_untried
from pytest_arthook.lab.spec import LABS, lab_for
from pytest_arthook.results.art_names import NOT_COVERED, SYMBOLS
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import NOTHING_EXPECTED
from pytest_arthook.results.record import Subject, trouble_record
from pytest_arthook.results.result import Result
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot, cores, lab_slot
from pytest_arthook.scenarios.catalogue import run_built_in
from pytest_arthook.scenarios.trial_parts import PLAIN
from pytest_arthook.scenarios.trials import UNALTERED, Trials
from pytest_arthook.toolchain.symbol_tables import BadLibrary, SymbolTables


def symbols(
    build: BuildSource, *, arts: Sequence[str | Path] | None = None, **options: Unpack[Options]
) -> SymbolsReport:
    """Foretells what each of `arts` does to a build. With none, it takes each device's libart."""
    with reporting(options) as session:
        if session.options["mode"] != "shell":
            raise UsageError("symbols runs the build on a lab, which has only the mode shell")
        files = [read_art(path) for path in dict.fromkeys(paths_of(arts))]
        settings = Settings(session.options, (framework(build),), uses_attached=not files)
        with open_rig(settings) as rig:
            _foretell_all(session, rig, files)
    return SymbolsReport(tuple(session.records), problems=tuple(session.problems))


def _foretell_all(session: Session, rig: Rig, files: list[GivenArt]) -> None:
    [build] = rig.plan.builds
    build.require_adapter()
    for each in files:
        _abi_on(each, build, None)
    rig.lease_all()
    arts = [*files, *_of_devices(session, rig, takes_labs=not files)]
    trials, failures = _choose_lab(rig, build)
    at_hand = [trials.tables, *(each.tables for each in arts)]
    for art in arts:
        started, result = clock.now(), Result(SYMBOLS)
        progress.say(printable(f"looking at {art.name}, with trials on {trials.lab.name}"))
        [tried] = attempt(SYMBOLS, partial(_foretell, trials, art, at_hand, failures, result))
        tried.art_names = tried.art_names or result.art_names
        tried.notes.append(NOT_COVERED)
        subject = Subject(f"symbols[{art.name}-{build.id}]", art.name, None, build.id, build.digest)
        session.records.append(
            record(subject, tried, NOTHING_EXPECTED, rig.settings.results, started)
        )


def _of_devices(session: Session, rig: Rig, *, takes_labs: bool) -> list[GivenArt]:
    """Beside a file, a lab is only where the trials run."""
    arts = []
    for slot in (each for each in rig.plan.slots if takes_labs or not each.lab):
        try:
            rig.plan.builds[0].abi_for(slot.name, [x for x in slot.info.abis if "64" in x])
            tables = tables_of(rig.device(slot))
            arts.append(GivenArt(slot.name, tables, ("--device", slot.lab or slot.serial)))
        except (BuildError, DeviceError, BadLibrary) as error:
            subject = Subject(f"symbols[{slot.name}]", slot.name, slot.info, rig.plan.builds[0].id)
            said = f"its libart.so {error}" if isinstance(error, BadLibrary) else str(error)
            session.records.append(trouble_record(subject, SYMBOLS, said))
    return arts


def _choose_lab(rig: Rig, build: Build) -> tuple[Trials, dict[str, Finding]]:
    """The first on which the build starts, and by name how it failed on those where it does not."""

    def fits(slot: Slot) -> bool:
        return not build.abis or slot.info.abis[0] in build.abis

    def trials_on(slot: Slot) -> Trials:
        jobs = rig.settings.options["jobs"] or cores()
        return Trials(rig.target(slot, build), LABS[str(slot.lab)], run_built_in, jobs)

    every = [trials_on(each) for each in rig.plan.slots if each.lab and fits(each)]
    failures = {x.target.device.name: failure for x in every if (failure := x.failure_to_start())}
    started = next((x for x in every if x.target.device.name not in failures), None)
    if started is None:
        quickest = lab_for([build.abis])
        started = next((x for x in every if x.lab == quickest), None) or trials_on(
            lab_slot(quickest)
        )
    return started, failures


def _foretell(
    trials: Trials,
    art: GivenArt,
    at_hand: Sequence[SymbolTables],
    failures: dict[str, Finding],
    result: Result,
) -> list[Result]:
    target, lab = trials.target, at_hand[0]
    assert target.build
    names = names_in(target.build, _abi_on(art, target.build, target.abi), at_hand)
    result.art_names = match_names(names, art.tables, at_hand)
    if failure := trials.failure_to_start():
        result.doubt(
            f"nothing can be tried, as the build does not start on {trials.lab.name}. Name a lab "
            f"on which it does with --device.\n\n{failure.explain()}"
        )
    else:
        names = trials.with_names_seen(names, trials.one(UNALTERED, PLAIN))
        result.art_names = match_names(names, art.tables, at_hand)
        mimicry = Mimicry(lab, art.tables, names)
        foretell(trials, mimicry, art, result)
        add_untried(result, mimicry, at_hand[1:], trials.lab.name)
    rows = result.art_names or []
    if not rows and mentions(target.build, target.abi, "libart"):
        result.doubt("the build names libart, but none of the names that it wants could be seen")
    if art.name in failures and not result.findings:
        result.add(replace(failures[art.name], replay=target.replay("symbols", *art.words)))
    result.notes += filter(None, map(likeness_note, rows))
    result.evidence = {"names": len(rows), **result.evidence, "lab": trials.lab.name}
    return [result]


def _abi_on(art: GivenArt, build: Build, of_the_lab: str | None) -> str:
    """The text of nm does not say which it is."""
    abi = art.tables.abi
    if abi and build.abis and abi not in build.abis:
        raise UsageError(
            f"{art.name} is for another ABI, {abi}, and {build.id} has {', '.join(build.abis)}"
        )
    return abi or of_the_lab or ""
