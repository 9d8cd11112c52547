"""The parts that a trial is made of, and how one is cut down to the places that matter."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM
from pytest_arthook.builds.site import Site
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.pauses import Pause, Section
from pytest_arthook.results.result import HAMMER, Result, Scope
from pytest_arthook.results.rivals import GC_RIVALS, OTHER_RIVALS, Rival
from pytest_arthook.scenarios.hammer import Load, hammer
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.sweep import explore, sweep

# A site of a window, or else a scenario and its case.
Place = tuple[Section, Site] | tuple[str, str]


@dataclass(frozen=True)
class Part:
    """A share of a trial, which has a lab to itself. It is scenarios, a load or a sweep."""

    scenarios: tuple[str, ...] = ()
    load: Load | None = None
    rivals: tuple[Rival, ...] = ()
    # The sweep pauses only at these places, and just after them.
    only: frozenset[Place] | None = None

    def at(self, places: Collection[Place]) -> "Part":
        """As much of it as can fail there. A fault in no window may come of any pause."""
        if not self.rivals:
            failed = {each[0] for each in places}
            return replace(self, scenarios=tuple(x for x in self.scenarios if x in failed))
        if all(isinstance(each[0], Section) for each in places):
            return replace(self, only=frozenset(places))
        return self

    def run(self, target: Target, run_scenario: Callable[[str, Target], Result]) -> list[Result]:
        if self.load:
            return [hammer(target, self.load)]
        if not self.rivals:
            return [run_scenario(name, target) for name in self.scenarios]
        scope = SweepScope(hook_lives(target.registry, [DEFAULT_VICTIM]), rivals=self.rivals)
        return [sweep(target, scope) if self.only is None else _sweep_at(target, scope, self.only)]


ONE_CALL = Part(load=Load(calls=1, threads=1, hammer=False))
# None of these finds its faults by chance, so that two runs can be set side by side.
START = Part(("method-kinds",))
CASES = Part(("dispatch", "lifetime", "unhooking", "deoptimising", "hot-calls", "debuggable"))
_GC, _SECOND_CALL = Part(rivals=GC_RIVALS), Part(rivals=(Rival.CALL,))
# It has about as many pauses as the others together, so the last wave keeps two cores busy.
_NEW_HOOK = Part(rivals=(Rival.HOOK,))
_OTHERS = Part(rivals=tuple(x for x in OTHER_RIVALS if x not in (Rival.CALL, Rival.HOOK)))

# A trial goes through waves of parts, and ends with the first wave that shows a new fault.
Waves = Sequence[Sequence[Part]]
PLAIN: Waves = ([START], [CASES])
STRONG: Waves = (*PLAIN, [_GC, _SECOND_CALL])
WHOLE: Waves = (*STRONG, [_NEW_HOOK, _OTHERS])


def places_of(result: Result) -> Iterator[tuple[Place, Finding]]:
    """A fault is known by its place, as what it ends in can change with any name."""
    for finding in result.findings:
        if window := finding.window:
            yield from (((window.lead.line.section, x), finding) for x in window.sites)
        else:
            yield (result.scenario, finding.method), finding


def pauses_at(places: Collection[Place], wanted: Iterable[Pause]) -> Iterator[Pause]:
    """Some that follow come too, or the leap out of one window might land in the next."""
    for section, group in groupby(wanted, lambda each: each.line.section):
        pauses = list(group)
        hits = {at for at, each in enumerate(pauses) if (section, each.site) in places}
        left, last = 0, max(hits, default=-1)
        for at, pause in enumerate(pauses[: last + 1]):
            if at in hits:
                left = 2 * len(hits)
                yield pause
            elif left and not pause.is_rare:
                left -= 1
                yield pause


def _sweep_at(target: Target, scope: SweepScope, places: Collection[Place]) -> Result:
    """Its scope is what a whole sweep would have covered."""
    sections: set[Section] = set()

    def choose(_: object, wanted: list[Pause]) -> list[Pause]:
        sections.update(each.line.section for each in wanted)
        return list(pauses_at(places, wanted))

    result, _ = explore(SiteCatalog(target, scope), choose)
    result.scope = Scope(sections, left_out={HAMMER})
    if sections and not result.path:
        result.skip_reason = None
    return result
