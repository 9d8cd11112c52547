"""Says, from the survey in the ledger, which pauses a sweep wants, in the order of the code."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.ledger import Exemption, Ledger, Rounds, Trace
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.twins import twin_families
from pytest_arthook.results.pauses import Line, Pause, Section, Spot
from pytest_arthook.results.rivals import Action, Rival, Stage
from pytest_arthook.results.workloads import Step, Workload

# Each spot that a trace came to, in order, with the last Java site before it.
_Spots = dict[Spot, Site | None]
# Through these, Java reads memory or runs an ArtMethod that the GC may not know.
_READS_RAW = re.compile(r".*\.Unsafe\.|java\.lang\.(invoke\.|reflect\.\w+\.(invoke|newInstance)$)")


@dataclass
class _Path:
    """The traces of one step of one workload."""

    traces: dict[Rounds, list[_Spots]] = field(default_factory=lambda: {x: [] for x in Rounds})

    def is_steady(self, spot: Spot) -> bool:
        return all(spot in each for each in self.traces[Rounds.USUAL])

    @cached_property
    def steady(self) -> list[Spot]:
        return list(filter(self.is_steady, self.traces[Rounds.USUAL][-1]))

    @cached_property
    def later(self) -> _Spots:
        traces = (*reversed(self.traces[Rounds.USUAL]), *self.traces[Rounds.FURTHER])
        return {spot: entry for trace in traces for spot, entry in trace.items()}

    @cached_property
    def before_raw_reads(self) -> set[Spot]:
        traces = (*self.traces[Rounds.USUAL], *self.traces[Rounds.FURTHER])
        return {spot for trace in traces for spot in _before_raw_reads(list(trace))}


def wanted_pauses(ledger: Ledger, scope: SweepScope, java_sites: Iterable[Site]) -> list[Pause]:
    """Those of one section are together, and those at one spot are side by side."""
    families = twin_families(ledger.of(Trace), java_sites)
    paths = _paths(ledger.of(Trace), {twin: each[0] for each in families for twin in each})
    twins = {each[0]: each[1:] for each in families}
    sections: dict[Section, list[Pause]] = {}
    for lines in _lines(ledger, scope, paths).values():
        for line, spots in _spots_by_line(lines, paths):
            path = paths[line.workload, line.step]
            sections.setdefault(line.section, []).extend(
                Pause(
                    line,
                    spot.site,
                    spot.hit,
                    is_rare=not (line.is_first_round or path.is_steady(spot)),
                    twins=twins.get(spot.site, ()),
                    entered_from=path.later.get(spot) if spot.site.is_machine_code else None,
                    is_elsewhere=spot.is_elsewhere,
                )
                for spot in spots
            )
    names = [each.name for each in scope.workloads]
    in_order = sorted(
        sections, key=lambda x: (scope.rivals.index(x.rival), names.index(x.workload))
    )
    return [pause for each in in_order for pause in _in_code_order(sections[each], paths)]


def _paths(
    traces: Iterable[Trace], first_twins: Mapping[Site, Site]
) -> dict[tuple[Workload, Step], _Path]:
    paths: dict[tuple[Workload, Step], _Path] = {}
    for trace in traces:
        entry, spots = None, _Spots()
        for spot in trace.spots(first_twins):
            spots[spot] = entry
            entry = entry if spot.site.pauses_natively else spot.site
        path = paths.setdefault((trace.workload, trace.step), _Path())
        path.traces[trace.rounds].append(spots)
    return {key: path for key, path in paths.items() if path.traces[Rounds.USUAL]}


def _lines(
    ledger: Ledger, scope: SweepScope, paths: Mapping[tuple[Workload, Step], _Path]
) -> dict[tuple[Action, Stage], list[Line]]:
    """Each workload's main step comes before its variants."""
    exempt = {(x.workload, x.step, x.action) for x in ledger.of(Exemption)}
    lines: dict[tuple[Action, Stage], list[Line]] = {}
    for workload in (x for x in scope.workloads if (x, None, None) not in exempt):
        for step, action in sorted(scope.pairs, key=lambda pair: not pair[0].is_main):
            if (workload, step) in paths and (workload, step, action) not in exempt:
                lines.setdefault((action, step.stage), []).append(Line(workload, step, action))
    return lines


def _spots_by_line(
    lines: Sequence[Line], paths: Mapping[tuple[Workload, Step], _Path]
) -> Iterator[tuple[Line, list[Spot]]]:
    """For the lines of one action in one stage. Every site that any of them reaches is wanted."""
    taken: list[list[Site]] = []
    covered = {spot for line in lines for spot in paths[line.workload, line.step].steady}
    for line in lines:
        path, is_gc = paths[line.workload, line.step], line.action.rival.collects
        sites = list(dict.fromkeys(spot.site for spot in path.steady))
        # What a GC moves differs by workload, and two steps with one path can differ in a guard.
        is_whole = is_gc and (line.step.is_main or line.workload is lines[0].workload)
        is_whole |= line.workload.is_users
        new = set(sites[0 if is_whole else _longest_shared_start(sites, taken) :])
        taken.append(sites)
        if line.action is Action.HOOK_MANY:
            yield line, [spot for spot in _after_unlocks(path.steady) if spot.site in new]
            continue
        # What another thread does only now and then may be no work of this step.
        own = (spot for spot in path.later if not spot.is_elsewhere)
        rare = [spot for spot in own if spot.hit <= 2 and spot not in covered]
        covered.update(rare)
        spots = [spot for spot in _ends_of_loops(path.steady) if spot.site in new] + rare
        if line.action.rival is Rival.MID_GC:
            spots = [spot for spot in spots if spot in path.before_raw_reads]
        yield line, [spot for spot in spots if line.action.can_meet(spot.site)]
        if path.traces[Rounds.FIRST]:
            first = _of_the_first_round(
                path, line, is_first_hook=line.workload is lines[0].workload
            )
            yield replace(line, is_first_round=True), first


def _longest_shared_start(sites: Sequence[Site], others: Iterable[Sequence[Site]]) -> int:
    pairs = (zip(sites, other, strict=False) for other in others)
    return max((len(list(takewhile(lambda x: x[0] == x[1], each))) for each in pairs), default=0)


def _ends_of_loops(spots: Sequence[Spot]) -> Iterator[Spot]:
    """Each site's first two hits and its last: a loop's other rounds are like the second.

    Each new line of a user's code makes a call of its own, so the build's sites start afresh.
    """
    last, since_new_line = {spot.first: spot.hit for spot in spots}, set[Site]()
    for spot in spots:
        site, hit, _ = spot
        if site.is_users and hit == 1:
            since_new_line.clear()
        if hit in (1, 2, last[spot.first]) or not (site.is_users or site in since_new_line):
            yield spot
        since_new_line.add(site)


def _after_unlocks(spots: Sequence[Spot]) -> list[Spot]:
    """Here a pointer into a table can have outlived the lock that kept the table from growing."""
    sites = dict.fromkeys(spot.site for spot in spots)
    unlocks = {site for site in sites if site.releases_lock}
    # In native code the unlock is often several calls down.
    while callers := _callers(sites.keys() - unlocks, unlocks):
        unlocks |= callers
    after: dict[Site, Spot] = {}
    waiting: set[object] = set()
    for spot in spots:
        site = spot.site
        # A hook that suspends the VM is blocked at a field, so the next call is wanted too.
        body = site.class_name, site.method, site.function
        if (body, site.is_access) in waiting:
            waiting.remove((body, site.is_access))
            after[site] = spot
        if site in unlocks:
            waiting |= {(body, True), (body, False)}
    return list(after.values())


def _callers(sites: Iterable[Site], of: Iterable[Site]) -> set[Site]:
    functions = {(site.library, site.function) for site in of if site.is_native}
    return {site for site in sites if (site.library, site.callee) in functions}


def _before_raw_reads(spots: Sequence[Spot]) -> Iterator[Spot]:
    """The Java sites between which and the next a reference can be read with no barrier.

    The first stands also for what comes before it.
    """
    java = [spot for spot in spots if not spot.site.pauses_natively]
    following = dict(pairwise(spot for spot in spots if not spot.site.is_access))
    for spot in _ends_of_loops(java):
        after = following.get(spot)
        leaves_java = after is None or after.site.is_machine_code or spot.site.calls_native
        if spot == java[0] or leaves_java or _READS_RAW.match(spot.site.target):
            yield spot


def _of_the_first_round(path: _Path, line: Line, *, is_first_hook: bool) -> list[Spot]:
    """Each costs a process, so it is paused only where it differs from the later rounds."""
    first, is_gc = list(path.traces[Rounds.FIRST][0]), line.action is Action.GC
    wanted = set(_new_to_a_gc(first, path) if is_gc else ())
    # `call-other` makes a hook of its own first, and so does each such rival of a user's code.
    if is_first_hook and line.action is not Action.CALL_OTHER and not line.workload.is_users:
        later = {spot.site for spot in path.later}
        spots = [x for x in first if line.action.can_meet(x.site)]
        new = {x for x in first if x.hit == 1 and x.site not in later}
        if line.action.rival is Rival.MID_GC:
            wanted |= _java_around(new, first).intersection(_before_raw_reads(first))
        else:
            # What a first round has begun can be finished by code that every round runs.
            wanted |= new.intersection(spots) | {y for x, y in pairwise(spots) if x in new}
    return [spot for spot in first if spot in wanted]


def _java_around(spots: set[Spot], trace: Sequence[Spot]) -> set[Spot]:
    """For each, the last Java site that the trace had come to by then."""
    lasts: Iterable[Spot] = accumulate(trace, lambda last, x: last if x.site.pauses_natively else x)
    return {last for spot, last in zip(trace, lasts, strict=True) if spot in spots}


def _new_to_a_gc(first: Sequence[Spot], path: _Path) -> list[Spot]:
    """All its Java, unless it only adds to the later rounds' path."""
    java = [spot for spot in first if not spot.site.pauses_natively]
    rest = (spot.site for spot in java)
    only_adds = all(x.site in rest for x in path.steady if not x.site.pauses_natively)
    return [spot for spot in _ends_of_loops(java) if not (only_adds and path.is_steady(spot.first))]


def _in_code_order(
    pauses: Sequence[Pause], paths: Mapping[tuple[Workload, Step], _Path]
) -> list[Pause]:
    """A spot that is new to the order goes after the one before it in its trace."""
    following: dict[Spot | None, Spot | None] = {None: None}
    for key in dict.fromkeys((x.line.workload, x.line.step) for x in pauses):
        traces = paths[key].traces
        for trace in (*traces[Rounds.USUAL], *traces[Rounds.FURTHER], *traces[Rounds.FIRST]):
            for before, spot in pairwise([None, *trace]):
                if spot not in following:
                    following[spot], following[before] = following[before], spot
    places: dict[Spot | None, int] = {}
    spot = following[None]
    while spot is not None:
        places[spot], spot = len(places), following[spot]
    return sorted(pauses, key=lambda each: places[each.spot])
