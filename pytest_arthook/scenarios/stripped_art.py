"""The stripped-art scenario: the lab's ART with its symbols where phones now have them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.art_names import mentions, names_in
from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.trial_parts import PLAIN, WHOLE
from pytest_arthook.scenarios.trials import UNALTERED, Trial, Trials
from pytest_arthook.toolchain.mangling import has_internal_linkage
from pytest_arthook.toolchain.symbol_tables import Listing, SymbolTables, Table

STRIPPED_ART = "stripped-art"
SUFFIX = ".__uniq.112444171608964125319761912539055931073.llvm.4263590476851230594"
NO_LIBLZMA = "the build unpacks .gnu_debugdata with Android's liblzma.so, which no lab has"


def run_on_stripped_art(target: Target, run: Callable[[str, Target], Result]) -> Result:
    if target.lab is None or target.build is None:
        return Result(STRIPPED_ART, skip_reason="only a lab's libart can be replaced")
    trials = Trials(target, target.lab, run)
    tables = trials.tables
    result, replay = Result(STRIPPED_ART), target.replay("check", "--scenario", STRIPPED_ART)
    if failure := trials.failure_to_start():
        result.add(replace(failure, method=STRIPPED_ART, replay=replay))
        result.doubt("the scenario did not run, as the framework did not start")
        return result
    names = names_in(target.build, target.abi, [tables])
    trial, unfound = try_other_tables(trials, stripped(tables), names)
    if trial.faults and unfound and needs_liblzma(target):
        return Result(STRIPPED_ART, skip_reason=NO_LIBLZMA)
    lost = f"on that libart it was not seen to find: {'; '.join(map(demangle, unfound))}"
    result.notes += [lost] if unfound else []
    for each in trial.faults:
        provocation = f"{each.provocation}, on a libart with no .symtab"
        result.add(replace(each, provocation=provocation, replay=replay))
    result.doubts += [] if trial.faults else dict.fromkeys(trial.doubts)
    result.processes = sum(each.processes for each in trials.results)
    result.collector = trials.results[0].collector
    found = len(trial.found.intersection(trials.with_names_seen(names, trial)))
    result.evidence.update(names_found=found, names_lost=len(unfound), probes_armed=trial.probes)
    return result


def try_other_tables(
    trials: Trials, alteration: Alteration, names: Sequence[str]
) -> tuple[Trial, Sequence[str]]:
    """For an alteration that only moves `names`. Also gives those that are no longer found.

    If the build is seen to find all that it found before, it is the same program, and no rival
    need be tried.
    """
    for waves in (PLAIN[:1], PLAIN, WHOLE):
        trial, before = trials.one(alteration, waves), trials.one(UNALTERED, waves[: len(PLAIN)])
        names = trials.with_names_seen(names, before)
        listings = ((name, trials.tables.listings_of(name)) for name in names)
        local = {name for name, each in listings if each and each[0].table is not Table.DYNSYM}
        was_found = before.found.intersection(names)
        unfound = sorted(was_found - trial.found)
        is_seen = bool(was_found) and (waves == PLAIN or local <= was_found)
        if trial.faults or (is_seen and not unfound):
            break
    # A build that gives up at a local name has not even asked for the exports after it.
    unfound = [each for each in unfound if each not in trial.perhaps_found]
    return trial, [each for each in unfound if each in local] or unfound


def needs_liblzma(target: Target) -> bool:
    return target.build is not None and mentions(target.build, target.abi, "liblzma.so")


def stripped(tables: SymbolTables) -> Alteration:
    local = set(tables.names[Table.SYMTAB]).difference(tables.names[Table.DYNSYM])
    static = frozenset(each for each in local if "." not in each and has_internal_linkage(each))
    added = frozenset((each, Listing(Table.DEBUGDATA, each + SUFFIX)) for each in static)
    return Alteration(Table.DEBUGDATA, static, added)
