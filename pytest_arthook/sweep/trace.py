"""Learns which sites a hook's life reaches, with no probe armed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_arthook.agent.runner import Execution, Setting, launch_agent
from pytest_arthook.agent.victims import victim_classes
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Allocation, Arming, Step
from pytest_arthook.results.places import ORIGINAL, calls_gc
from pytest_arthook.sweep.plan import Rounds, Trace
from pytest_arthook.sweep.reach import Terrain

# As in Tracer.java. The first has no breakpoints.
_ROUNDS = 3
_Round = dict[Step, list[Site]]


@dataclass
class Traces:
    execution: Execution
    last_victim: str
    # By victim. Whole only if the execution passed.
    rounds: dict[str, Rounds] = field(default_factory=dict)
    # By victim: each hook that had breakpoints. A victim that is named again has more of them.
    with_breakpoints: dict[str, list[Trace]] = field(default_factory=dict)
    # By victim: why the adapter or the device cannot hook it.
    unsupported: dict[str, str] = field(default_factory=dict)
    can_remove: bool = True
    # Why the unhook rival does not apply.
    no_unhook_rival: str | None = None
    hooks_atomically: bool = True
    # Why no breakpoint could be set.
    no_breakpoints: str | None = None
    # The build's native methods that were called, and in whose code no site was then reached.
    unseen_entries: dict[Site, None] = field(default_factory=dict)
    # Where the build last called gc() itself, if the process ended in that step.
    own_gc: Arming | None = None

    def allocations(self) -> list[Allocation]:
        return [
            Allocation(victim, site, count)
            for victim, rounds in self.rounds.items()
            for site, count in Counter(rounds.last[Step.CALL]).items()
            if site.kind in ("new", "array")
        ]


def trace(
    terrain: Terrain, victims: Sequence[str], *, probed: bool = True, hooks_between: int = 0
) -> Traces:
    """`hooks_between` are made, untraced, between one victim's hooks and the next one's."""
    target, sites = terrain.target, terrain.by_id
    settings: dict[str, Setting] = {
        "victims": victim_classes(target.registry, victims),
        "hooks_between": hooks_between,
        "sites": len(terrain.java_sites) + 1,
        "gc_sites": [site.id for site in terrain.java_sites if calls_gc(site)],
        **(terrain.settings if probed else {"fields": False}),
    }
    probes = terrain.probes if probed else Probes.NONE
    execution = launch_agent(
        target, "arthook.stress.Tracer", settings, probes=probes, files=terrain.files
    )
    traces, seen = Traces(execution, victims[0]), dict[str, list[_Round]]()
    for event in execution.transcript.events:
        victim = traces.last_victim
        if event.name == "cycle":
            traces.last_victim, traces.own_gc = victims[event.number("victim")], None
            seen.setdefault(traces.last_victim, []).append({})
        elif event.name == "trace":
            step, traces.own_gc = list(Step)[event.number("step")], None
            seen[victim][-1][step] = [sites[site] for site in event.numbers("sites")]
        elif event.name == "own-gc" and (done := len(seen[victim][-1])) < len(Step):
            traces.own_gc = Arming(victim, list(Step)[done], sites[event.number("site")], 1)
        elif event.name == "unsupported":
            traces.unsupported[victim] = event.text("detail")
            del seen[victim]
        elif event.name == "no-breakpoints":
            traces.no_breakpoints = event.text("detail")
        elif event.name == "stays-hooked":
            traces.can_remove = False
            traces.no_unhook_rival = "the framework cannot remove a hook"
        elif event.name == "unhooks-only-between-calls":
            traces.no_unhook_rival = "the adapter does not promise UNHOOKS_DURING_A_CALL"
        elif event.name == "hooks-not-atomically":
            traces.hooks_atomically = False
    whole = {name: each for name, each in seen.items() if len(each) % _ROUNDS == 0}
    _add_rounds(traces, terrain, whole)
    return traces


def _add_rounds(traces: Traces, terrain: Terrain, seen: dict[str, list[_Round]]) -> None:
    reached = {site for each in seen.values() for one in each for x in one.values() for site in x}
    named = terrain.with_sources(reached)
    kept = {site: named.get(site, site) for site in reached if terrain.includes(site)}
    has_native = any(site.is_native for site in reached)
    for victim, rounds in seen.items():
        hooks = [
            {step: [kept[x] for x in sites if x in kept] for step, sites in one.items()}
            for one in rounds
        ]
        traces.rounds[victim] = Rounds(*hooks[:_ROUNDS])
        traces.with_breakpoints[victim] = [each for at, each in enumerate(hooks) if at % _ROUNDS]
        for sites in rounds[-1].values():
            entries = [sites[sites.index(ORIGINAL) - 1]] if ORIGINAL in sites[1:] else []
            for site in entries if has_native else sites:
                if site.calls_native and site in kept:
                    traces.unseen_entries[site] = None
