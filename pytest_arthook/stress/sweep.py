"""Finds a build's GC windows: arms each site that a hook's life reaches, alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from pytest_arthook.builds.sites import Site
from pytest_arthook.stress.armings import Arming, Stage, Step
from pytest_arthook.stress.control import blame
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.probing import Effect, Probed, Probing
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.sites import ORIGINAL, describe, is_agents, site_json
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.trace import Allocation, Traces, trace
from pytest_arthook.stress.windows import Window, find_windows

SCENARIO = "moving-gc"
LISTED_SITES = 5

_WHY_UNPROVEN = {
    Effect.UNMOVED: "a GC did not move the victim's class",
    Effect.NOT_REACHED: "not probed, as the site was not reached again",
    Effect.GC_STUCK: "not probed, as gc() cannot return there",
    Effect.NOT_RUN: "not probed, as the run ended first",
}


@dataclass
class Sweep(Result):
    path: list[Probed] = field(default_factory=list)
    allocations: list[Allocation] = field(default_factory=list)

    @property
    def windows(self) -> list[Window]:
        return [finding.window for finding in self.findings if finding.window]

    @property
    def sites_reached(self) -> int:
        return len({each.arming.site for each in self.path if not is_agents(each.arming.site)})

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "sites_reached": self.sites_reached,
            "windows": [
                {**finding.window.to_json(), "replay": finding.replay}
                for finding in self.findings
                if finding.window
            ],
            "allocations": [
                {**site_json(each.site), "type": each.site.target}
                | {"victim": each.victim, "count": each.count}
                for each in self.allocations
            ],
        }


def sweep(
    target: Target,
    victims: Sequence[str],
    *,
    stages: Sequence[Stage] = tuple(Stage),
    stop_at_fault: bool = False,
    ballast: bool = True,
) -> Sweep:
    traces = trace(target, victims, ballast=ballast)
    result = Sweep(SCENARIO)
    runs = [traces.run]
    if traces.run.ending.outcome is Outcome.PASSED:
        result.allocations = traces.allocations()
        probing = Probing(target, ballast)
        result.path = probing.arm(traces.armings(stages), stop_at_fault=stop_at_fault)
        _grade(result, probing)
        if not any(each.effect is Effect.MOVED for each in result.path) and not result.findings:
            result.doubts.append("no probe moved the victim's class")
        if not target.trust_hammer:
            result.doubts += map(_unreachable, traces.native_entries())
        runs += probing.runs
    else:
        _grade_unarmed(result, target, traces, ballast)
    if result.findings and (not result.path or any(not each.provoked for each in result.findings)):
        # So that listing this fault as known does not make a pass of it.
        result.doubts.append("the sweep stopped short, as the build fails with no probe armed")
    result.absorb(runs)
    return result


def replay_site(target: Target, arming: Arming) -> Sweep:
    result = Sweep(SCENARIO)
    probing = Probing(target)
    result.path = probing.arm([arming])
    _grade(result, probing)
    result.absorb(probing.runs)
    return result


def _grade(result: Sweep, probing: Probing) -> None:
    target = probing.target
    findings = [_window_finding(target, window) for window in find_windows(result.path)]
    victims = list(dict.fromkeys(each.window.victim for each in findings if each.window))
    blame(result, findings, target, lambda bare: _control(bare, victims, probing.ballast))
    for ending in {each.signature: each for each in probing.unprovoked}.values():
        _add_unprovoked(result, target, ending, result.path[0].arming.victim)
    for effect, why in _WHY_UNPROVEN.items():
        armings = [each.arming for each in result.path if each.effect is effect]
        if armings and not (effect is Effect.NOT_RUN and result.findings):
            listed = "".join(f"\n  {arming}" for arming in armings[:LISTED_SITES])
            result.doubts.append(f"at {len(armings)} of {len(result.path)} probes, {why}{listed}")
    effects = Counter(each.effect for each in result.path)
    result.evidence.update(
        sites_reached=result.sites_reached,
        probes_armed=len(result.path) - effects[Effect.NOT_RUN],
        probes_moved=effects[Effect.MOVED],
        probes_refused=effects[Effect.REFUSED],
    )
    result.paths = _paths_json(result.path)


def _grade_unarmed(result: Sweep, target: Target, traces: Traces, ballast: bool) -> None:
    ending = traces.run.ending
    if traces.own_gc is not None and ending.outcome.is_fault:
        window = Window((traces.own_gc,), ending, self_provoked=True)
        replay = target.replay("sweep", "--victim", window.victim)
        result.findings.append(Finding(ending, window.method, str(window), replay, window))
        return
    if ending.outcome.is_fault:
        shipped = trace(target, list(traces.rounds), ballast=ballast, probed=False).run.ending
        if shipped.outcome is Outcome.PASSED:
            text = Finding(ending, "unarmed", "the probed build, with no probe armed").explain()
            result.doubts.append(f"the probed build fails where the shipped one does not\n\n{text}")
            return
    _add_unprovoked(result, target, ending, traces.last_victim)


def _add_unprovoked(result: Sweep, target: Target, ending: Ending, victim: str) -> None:
    provocation = f"hooking and calling the {victim} victim, with no probe armed"
    replay = target.replay("sweep", "--victim", victim)
    result.add(Finding(ending, "unarmed", provocation, replay, provoked=False))


def _window_finding(target: Target, window: Window) -> Finding:
    first = window.armings[0]
    replay = target.replay("sweep", "--victim", first.victim, "--site", first.key)
    return Finding(window.ending, window.method, str(window), replay, window)


def _control(bare: Target, victims: Sequence[str], ballast: bool) -> Ending | None:
    probing = Probing(bare, ballast)
    path = probing.arm([Arming(victim, Step.CALL, ORIGINAL, 1) for victim in victims])
    return next(iter([each.ending for each in path if each.ending] + probing.unprovoked), None)


def _unreachable(site: Site) -> str:
    return (
        f"native code calls the original, and no probe can go there: {describe(site)}. Only the "
        "hammer covers it; pass --arthook-trust-hammer to accept that"
    )


def _paths_json(path: Sequence[Probed]) -> list[dict[str, Any]]:
    return [
        {
            "victim": victim,
            "stage": stage.value,
            "probes": [
                {
                    "site": site_json(each.arming.site),
                    "key": each.arming.key,
                    "effect": each.effect.value,
                    "signature": each.ending.signature if each.ending else None,
                }
                for each in group
            ],
        }
        for (victim, stage), group in groupby(
            path, lambda p: (p.arming.victim, p.arming.step.stage)
        )
    ]
