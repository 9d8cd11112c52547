"""Runs a build on a lab whose libart was altered, and tells what the alteration did to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from pytest_arthook.agent.missing_names import tables_of
from pytest_arthook.agent.target import Target, in_turn
from pytest_arthook.agent.victims import DEFAULT_VICTIM
from pytest_arthook.builds.art_names import MAX_PREFIX_MATCHES
from pytest_arthook.devices.log_stream import LogStream
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.lab.altered_art import Alteration, altered_files
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.pauses import Effect
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import OTHER_RIVALS, Rival
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.sweep import sweep
from pytest_arthook.scenarios.sweep_evidence import WHY_UNPROVEN
from pytest_arthook.toolchain.mangling import Prefix

# As in device_apps/lab/ndk/lookups.c.
LOOKUPS = "/data/lookups"
# More matches than any build has lookups come of comparing one table with another.
MAX_WHOLE_MATCHES = 1000
UNALTERED = Alteration()


class Part(Enum):
    """A share of a trial, which has a lab to itself."""

    START = auto()
    CASES = auto()
    GC = auto()
    SECOND_CALL = auto()
    OTHER_RIVALS = auto()


# A trial goes through waves of parts, and ends with the first wave that shows a new fault.
Waves = Sequence[Sequence[Part]]
PLAIN: Waves = ([Part.START], [Part.CASES])
STRONG: Waves = (*PLAIN, [Part.GC, Part.SECOND_CALL])
WHOLE: Waves = (*PLAIN, [Part.GC, Part.SECOND_CALL, Part.OTHER_RIVALS])

# None of these finds its faults by chance, so that two runs can be set side by side.
_SCENARIOS = {
    Part.START: ("method-kinds",),
    Part.CASES: ("dispatch", "lifetime", "unhooking", "deoptimising", "hot-calls", "debuggable"),
}
_RIVALS = {
    Part.GC: (Rival.GC,),
    Part.SECOND_CALL: (Rival.CALL,),
    Part.OTHER_RIVALS: tuple(each for each in OTHER_RIVALS if each is not Rival.CALL),
}
# The alteration, the part, and 1 if it is run a second time.
_Order = tuple[Alteration, Part, int]


@dataclass(frozen=True)
class _Run:
    results: list[Result]
    # The lines of the file of lookups.
    lookups: frozenset[str]

    @property
    def faults(self) -> Iterator[tuple[tuple[object, ...], Finding]]:
        """Each by its place, as what a fault ends in can change with any name."""
        for result in self.results:
            for finding in result.findings:
                if window := finding.window:
                    yield from (((window.stage, window.rival, x), finding) for x in window.sites)
                else:
                    yield (result.scenario, finding.method), finding

    @property
    def is_plain(self) -> bool:
        """Nothing failed and nothing was left out, so there is nothing to compare."""
        notes = (note for each in self.results for note in each.notes)
        return not self.places and not any(each.startswith("skipped") for each in notes)

    @property
    def places(self) -> set[tuple[object, ...]]:
        return {place for place, _ in self.faults}


@dataclass
class Trial:
    # The faults that came in two runs of two, and in neither of two on the unaltered lab.
    faults: list[Finding] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # The names and prefixes that the build looked up and found.
    found: set[str] = field(default_factory=set)
    # Those that it found whole.
    whole_names: set[str] = field(default_factory=set)
    # A whole name that it matched with the start of a longer one, which it may not have accepted.
    perhaps_found: set[str] = field(default_factory=set)
    probes: int = 0


class Trials:
    """No part is run again for an alteration that has had it."""

    def __init__(
        self,
        target: Target,
        lab: LabSpec,
        run_scenario: Callable[[str, Target], Result],
        jobs: int = 1,
    ) -> None:
        self.target = target
        self.lab = lab
        self.tables = tables_of(target.device)
        self._run_scenario = run_scenario
        self._jobs = jobs
        self._runs: dict[_Order, _Run] = {}

    @property
    def results(self) -> list[Result]:
        return [each for run in self._runs.values() for each in run.results]

    def with_names_seen(self, names: Sequence[str], trial: Trial) -> list[str]:
        """Adds those that the build put together as it ran, and marks what it used as a prefix."""
        tables = self.tables
        known = {each.bare for name in names for each in tables.listings_of(name)}
        whole = {each.partition(".")[0] for each in trial.whole_names} - known
        prefixes = {
            Prefix(each)
            for each in trial.found - trial.whole_names
            if each.startswith(("_Z", "art"))
            and all(each != x.bare for x in tables.starting_with(each))
            and 0 < len(tables.starting_with(each)) <= MAX_PREFIX_MATCHES
        }
        return sorted(prefixes.union(names, filter(tables.listings_of, whole)))

    def failure_to_start(self) -> Finding | None:
        """On the unaltered lab."""
        self._perform([(UNALTERED, Part.START, 0)])
        faults = self._runs[UNALTERED, Part.START, 0].faults
        return next((finding for _, finding in faults if not finding.provoked), None)

    def one(self, alteration: Alteration, waves: Waves) -> Trial:
        return self.each([alteration], waves)[alteration]

    def each(self, alterations: Iterable[Alteration], waves: Waves) -> dict[Alteration, Trial]:
        trials = {each: Trial() for each in alterations}
        for wave in waves:
            going = [(x, part) for x, trial in trials.items() if not trial.faults for part in wave]
            self._perform(order for x, part in going for order in _first_orders(x, part))
            self._perform((UNALTERED, x[1], 0) for x in going if not self._runs[(*x, 0)].is_plain)
            again = filter(self._has_new_fault, going)
            self._perform((x, part, 1) for one, part in again for x in (UNALTERED, one))
            for alteration, part in going:
                self._add(trials[alteration], alteration, part)
        return trials

    def found_at_start(self, alterations: Sequence[Alteration]) -> list[set[str]]:
        """What the build finds under each, whatever then becomes of it."""
        self._perform((each, Part.START, 0) for each in alterations)
        return [{x[1:] for x in self._runs[each, Part.START, 0].lookups} for each in alterations]

    def _has_new_fault(self, pair: tuple[Alteration, Part]) -> bool:
        places = self._runs[(*pair, 0)].places
        return bool(places and places - self._runs[UNALTERED, pair[1], 0].places)

    def _add(self, trial: Trial, alteration: Alteration, part: Part) -> None:
        first, second = (self._runs.get((alteration, part, each)) for each in (0, 1))
        assert first
        unaltered = (self._runs.get((UNALTERED, part, each)) for each in (0, 1))
        own = {place for run in unaltered if run for place in run.places}
        new = {place: finding for place, finding in first.faults if place not in own}
        widened = {id(finding) for place, finding in first.faults if place in own}
        trial.doubts += {
            f"a fault of its own grew: {x.title}" for x in new.values() if id(x) in widened
        }
        new = {place: each for place, each in new.items() if id(each) not in widened}
        again = [new[place] for place in new if second and place in second.places]
        trial.faults += {id(each): each for each in again}.values()
        if not again:
            trial.doubts += {f"in one run of two: {each.title}" for each in new.values()}
        trial.doubts += (doubt for each in first.results for doubt in _doubts(each))
        trial.doubts += _skips(first, self._runs.get((UNALTERED, part, 0), first))
        trial.probes += sum(int(each.evidence.get("probes_armed", 0)) for each in first.results)
        whole, starts = ({x[1:] for x in first.lookups if x[0] == mark} for mark in "=<")
        if len(whole) <= MAX_WHOLE_MATCHES:
            added = [each for _, each in alteration.added]
            longer = {each.bare for each in added if each.bare != each.symbol}
            unsure = {x for x in starts if x in longer or self._starts_another(x)}
            trial.whole_names |= whole
            trial.found |= whole | (starts - unsure)
            trial.perhaps_found |= unsure

    def _starts_another(self, name: str) -> bool:
        symbols = {each.symbol for each in self.tables.starting_with(name)}
        return name in symbols and len(symbols) > 1

    def _perform(self, orders: Iterable[_Order]) -> None:
        new = [each for each in dict.fromkeys(orders) if each not in self._runs]
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                self._runs.update(zip(new, pool.map(self._run, new), strict=True))
            except KeyboardInterrupt:
                self.target.cancelled.set()
                raise

    def _run(self, order: _Order) -> _Run:
        alteration, part, _ = order
        with self._altered(alteration) as target:
            if part in _RIVALS:
                lives = hook_lives(target.registry, [DEFAULT_VICTIM])
                results = [sweep(target, SweepScope(lives, rivals=_RIVALS[part]))]
            else:
                results = [self._run_scenario(name, target) for name in _SCENARIOS[part]]
            return _Run(results, frozenset(target.device.read_bytes(LOOKUPS).decode().split()))

    @contextmanager
    def _altered(self, alteration: Alteration) -> Iterator[Target]:
        files = altered_files(self.lab, alteration)
        with (
            running_lab(self.lab, self.target.device.name, files) as device,
            closing(LogStream(device)) as stream,
        ):
            device.push(b"", LOOKUPS, 0o666)
            stream.sync()
            yield replace(self.target, device=device, log=Logcat(stream), spread=in_turn)


def _first_orders(alteration: Alteration, part: Part) -> list[_Order]:
    """A sweep of the unaltered lab is costly, and waits until it is needed."""
    return [(each, part, 0) for each in ([] if part in _RIVALS else [UNALTERED]) + [alteration]]


def _doubts(result: Result) -> list[str]:
    """A rare path that does not come again, such as a table's first growth, is not of a name."""
    missed = [each.pause for each in result.path or () if each.effect is Effect.NOT_REACHED]
    are_rare = all(each.is_rare for each in missed)
    return [x for x in result.doubts if not (are_rare and WHY_UNPROVEN[Effect.NOT_REACHED] in x)]


def _skips(altered: _Run, unaltered: _Run) -> Iterator[str]:
    """A build can answer a missing name by refusing what it is asked to do."""
    for result, before in zip(altered.results, unaltered.results, strict=True):
        is_sweep = result.path is not None
        if result.skip_reason is not None and (is_sweep or before.skip_reason is None):
            yield f"{result.scenario} was skipped: {result.skip_reason}"
        elif not result.findings and (
            result.scope.left_out - before.scope.left_out or before.scope.swept - result.scope.swept
        ):
            yield f"a part of {result.scenario} was skipped that ran on the unaltered lab"
