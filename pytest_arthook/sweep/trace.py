"""Learns which sites a hook's life reaches, with no probe armed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pytest_arthook.agent.runner import Execution, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_classes
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Allocation, Arming, Stage, Step
from pytest_arthook.results.places import ORIGINAL, OWN_SITES, calls_gc
from pytest_arthook.sweep.plan import plan

Round = dict[Step, list[Site]]


@dataclass(frozen=True)
class Traces:
    execution: Execution
    # By victim: its first cycle in the process, then a later one. Whole only if it passed.
    rounds: dict[str, tuple[Round, Round]]
    last_victim: str
    # Where the build last called gc() itself, if the process ended in that step.
    own_gc: Arming | None

    def armings(self, stages: Sequence[Stage]) -> list[Arming]:
        return [
            arming
            for number, (victim, rounds) in enumerate(self.rounds.items())
            for stage in stages
            for arming in plan(victim, stage, *rounds, every_step=number == 0)
        ]

    def allocations(self) -> list[Allocation]:
        return [
            Allocation(victim, site, count)
            for victim, (_, later) in self.rounds.items()
            for site, count in Counter(later[Step.CALL]).items()
            if site.kind in ("new", "array")
        ]

    def native_entries(self) -> list[Site]:
        """The build's native methods that call the original: no probe can go in between."""
        calls = [sites for both in self.rounds.values() for one in both for sites in one.values()]
        entries = (sites[sites.index(ORIGINAL) - 1] for sites in calls if ORIGINAL in sites[1:])
        return list(dict.fromkeys(site for site in entries if site.calls_native))


def sites_by_id(build: Build | None) -> Mapping[int, Site]:
    return {site.id: site for site in (*OWN_SITES, *(build.sites if build else ()))}


def trace(target: Target, victims: Sequence[str], *, probed: bool = True) -> Traces:
    sites = sites_by_id(target.build)
    execution = launch_agent(
        target,
        "arthook.stress.Tracer",
        {
            "victims": victim_classes(target.registry, victims),
            "sites": max(0, *sites) + 1,
            "gc_sites": [site.id for site in sites.values() if calls_gc(site)],
        },
        probed=probed,
    )
    rounds: dict[str, tuple[Round, Round]] = {name: ({}, {}) for name in victims}
    victim, current, own_gc = victims[0], rounds[victims[0]][0], None
    for event in execution.transcript.events:
        if event.name == "cycle":
            victim = victims[event.number("victim")]
            current, own_gc = rounds[victim][event.number("round")], None
        elif event.name == "trace":
            current[list(Step)[event.number("step")]] = [
                sites[site] for site in event.numbers("sites")
            ]
            own_gc = None
        elif event.name == "own-gc" and len(current) < len(Step):
            own_gc = Arming(victim, list(Step)[len(current)], sites[event.number("site")], 1)
    return Traces(execution, rounds, victim, own_gc)
