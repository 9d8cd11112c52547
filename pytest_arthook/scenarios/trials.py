"""Runs a build on a lab whose libart was altered, and tells what the alteration did to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace

from pytest_arthook.agent.missing_names import tables_of
from pytest_arthook.agent.target import Target, in_turn
from pytest_arthook.builds.art_names import MAX_PREFIX_MATCHES
from pytest_arthook.core import progress
from pytest_arthook.devices.log_stream import LogStream
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.lab.altered_art import Alteration, altered_files
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.pauses import Effect, Section
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.sweep_evidence import WHY_UNPROVEN
from pytest_arthook.scenarios.trial_parts import ONE_CALL, START, Part, Place, Waves, places_of
from pytest_arthook.toolchain.mangling import Prefix

# As in device_apps/lab/ndk/lookups.c.
LOOKUPS = "/data/lookups"
# More matches than any build has lookups come of comparing one table with another.
MAX_WHOLE_MATCHES = 1000
UNALTERED = Alteration()
# The alteration, the part, and 1 if it is run a second time.
_Order = tuple[Alteration, Part, int]
# A run, the unaltered lab's run, and then both again.
_STEPS = 3


@dataclass(frozen=True)
class _Run:
    results: list[Result]
    # The lines of the file of lookups.
    lookups: frozenset[str]

    @property
    def faults(self) -> Iterator[tuple[Place, Finding]]:
        return (each for result in self.results for each in places_of(result))

    @property
    def is_plain(self) -> bool:
        """Nothing failed and nothing was left out, so there is nothing to compare."""
        notes = (note for each in self.results for note in each.notes)
        return not self.places and not any(each.startswith("skipped") for each in notes)

    @property
    def places(self) -> set[Place]:
        return {place for place, _ in self.faults}

    def apart_from(self, *others: "_Run") -> dict[Place, Finding]:
        """The faults that share neither a place nor a kind with one of theirs.

        A window in native code falls into other pieces in each run, as its helpers' hits vary.
        """
        own = [each for run in others for each in run.faults]
        places, kinds = {place for place, _ in own}, {_kind(each) for _, each in own} - {None}
        known = {id(x) for place, x in self.faults if place in places or _kind(x) in kinds}
        return {place: each for place, each in self.faults if id(each) not in known}


@dataclass
class Trial:
    # The faults that came in two runs of two, and in neither of two on the unaltered lab.
    faults: list[Finding] = field(default_factory=list)
    # Each part in which they came, cut down to their places.
    failed_parts: list[Part] = field(default_factory=list)
    outcomes: set[tuple[Place, Outcome]] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    # The names and prefixes that the build looked up and found.
    found: set[str] = field(default_factory=set)
    # Those that it found whole.
    whole_names: set[str] = field(default_factory=set)
    # A whole name that it matched with the start of a longer one, which it may not have accepted.
    perhaps_found: set[str] = field(default_factory=set)
    probes: int = 0

    @property
    def is_clean(self) -> bool:
        return not self.faults and not self.doubts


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
        self._pace = progress.Pace()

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
        self._perform([(UNALTERED, START, 0)])
        faults = self._runs[UNALTERED, START, 0].faults
        return next((finding for _, finding in faults if not finding.provoked), None)

    def one(self, alteration: Alteration, waves: Waves) -> Trial:
        return self.each([alteration], waves)[alteration]

    def each(self, alterations: Iterable[Alteration], waves: Waves) -> dict[Alteration, Trial]:
        trials = {each: Trial() for each in alterations}
        for wave in waves:
            going = [(x, part) for x, trial in trials.items() if not trial.faults for part in wave]
            for _ in range(_STEPS):
                self._perform([order for each in going for order in self._orders(*each)])
            for alteration, part in going:
                self._add(trials[alteration], alteration, part)
        return trials

    def lookups(self, alterations: Sequence[Alteration], parts: Sequence[Part]) -> list[Trial]:
        """Only what the build finds under each, whatever then becomes of it."""
        self._perform((each, part, 0) for each in alterations for part in parts)
        trials = [Trial() for _ in alterations]
        for trial, alteration in zip(trials, alterations, strict=True):
            for part in parts:
                self._add_lookups(trial, alteration, part)
        return trials

    def lookups_at_start(self, alterations: Sequence[Alteration]) -> list[Trial]:
        """A build that cannot make one hook is spared the cases, as each might hang anew."""
        self._perform((each, ONE_CALL, 0) for each in alterations)
        hooking = [each for each in alterations if not self._runs[each, ONE_CALL, 0].places]
        self._perform((each, START, 0) for each in hooking)
        return [self.lookups([x], [START if x in hooking else ONE_CALL])[0] for x in alterations]

    def _orders(self, alteration: Alteration, part: Part) -> Iterator[_Order]:
        """The runs known by now to be needed. Each goes only where the last left a doubt."""
        yield alteration, part, 0
        first = self._runs.get((alteration, part, 0))
        if part.rivals and (first is None or first.is_plain or alteration == UNALTERED):
            return
        yield (order := (UNALTERED, part.at(first.places) if first and part.rivals else part, 0))
        if first and (before := self._runs.get(order)):
            if unlike := first.places - before.places:
                yield UNALTERED, part.at(unlike), 1
            if new := first.apart_from(before):
                yield alteration, part.at(new), 1

    def _add(self, trial: Trial, alteration: Alteration, part: Part) -> None:
        first, *later = (self._runs[each] for each in self._orders(alteration, part))
        unaltered, second = later[:2] or [first], later[2:]
        own = {place for run in unaltered for place in run.places}
        new = first.apart_from(*unaltered)
        grown = (x for place, x in first.faults if place not in own and place not in new)
        trial.doubts += {f"a fault of its own grew: {each.title}" for each in grown}
        recurring = {place for run in second for place in run.places}
        if again := [place for place in new if place in recurring]:
            trial.faults += {id(new[each]): new[each] for each in again}.values()
            trial.failed_parts.append(part.at(again))
            trial.outcomes |= {(each, new[each].ending.outcome) for each in again}
        else:
            trial.doubts += {f"in one run of two: {each.title}" for each in new.values()}
        trial.doubts += (doubt for each in first.results for doubt in _doubts(each))
        trial.doubts += _skips(first, unaltered[0])
        trial.probes += sum(int(each.evidence.get("probes_armed", 0)) for each in first.results)
        self._add_lookups(trial, alteration, part)

    def _add_lookups(self, trial: Trial, alteration: Alteration, part: Part) -> None:
        lookups = self._runs[alteration, part, 0].lookups
        whole, starts = ({x[1:] for x in lookups if x[0] == mark} for mark in "=<")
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
                for order, run in zip(new, pool.map(self._run, new), strict=True):
                    self._runs[order] = run
                    if self._pace.is_due():
                        progress.say(f"{len(self._runs)} runs of trials so far")
            except KeyboardInterrupt:
                self.target.cancelled.set()
                raise

    def _run(self, order: _Order) -> _Run:
        alteration, part, _ = order
        with self._altered(alteration) as target:
            results = part.run(target, self._run_scenario)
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


def _kind(fault: Finding) -> tuple[Section, str] | None:
    return (fault.window.lead.line.section, fault.ending.signature) if fault.window else None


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
