"""Learns which sites a hook's life reaches, with no probe armed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.builds.sites import Site
from pytest_arthook.stress.agent import AgentRun, run_agent
from pytest_arthook.stress.armings import Arming, Stage, Step, plan
from pytest_arthook.stress.sites import ORIGINAL, calls_gc, sites_by_id
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import victim_classes

Round = dict[Step, list[Site]]


@dataclass(frozen=True)
class Allocation:
    """What one hooked call allocates at one site."""

    victim: str
    site: Site
    count: int


@dataclass(frozen=True)
class Traces:
    run: AgentRun
    # By victim: its first cycle in the process, then a later one. Whole only if the run passed.
    rounds: dict[str, tuple[Round, Round]]
    last_victim: str
    # Where the build last called gc() itself, if the run ended in that step.
    own_gc: Arming | None

    def armings(self, stages: Sequence[Stage]) -> list[Arming]:
        return [
            arming
            for victim, rounds in self.rounds.items()
            for stage in stages
            for arming in plan(victim, stage, *rounds)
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
        calls = [later[Step.CALL] for _, later in self.rounds.values()]
        entries = (sites[sites.index(ORIGINAL) - 1] for sites in calls if ORIGINAL in sites[1:])
        return list(dict.fromkeys(site for site in entries if site.calls_native))


def trace(target: Target, victims: Sequence[str], *, ballast: bool, probed: bool = True) -> Traces:
    sites = sites_by_id(target.build)
    run = run_agent(
        target,
        "arthook.stress.Tracer",
        {
            "victims": victim_classes(target.hooks, victims),
            "sites": max(0, *sites) + 1,
            "gc_sites": [site.id for site in sites.values() if calls_gc(site)],
            "ballast": ballast,
        },
        probed=probed,
    )
    rounds: dict[str, tuple[Round, Round]] = {name: ({}, {}) for name in victims}
    victim, current, own_gc = victims[0], rounds[victims[0]][0], None
    for event in run.transcript.events:
        if event["event"] == "cycle":
            victim = victims[event["victim"]]
            current, own_gc = rounds[victim][event["round"]], None
        elif event["event"] == "trace":
            current[list(Step)[event["step"]]] = [sites[site] for site in event["sites"]]
            own_gc = None
        elif event["event"] == "own-gc" and len(current) < len(Step):
            own_gc = Arming(victim, list(Step)[len(current)], sites[event["site"]], 1)
    return Traces(run, rounds, victim, own_gc)
