"""The work of `compare`, scenario by scenario."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pytest_arthook.agent.victims import chosen_victims
from pytest_arthook.api.session import Unit
from pytest_arthook.builds.build import Build
from pytest_arthook.comparison.findings import compare_findings
from pytest_arthook.comparison.pair import CompareRequest, compare_pair
from pytest_arthook.core.options import listed
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.judge import NOTHING_EXPECTED, Expectation
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result, scenario_of
from pytest_arthook.results.rivals import GC_RIVALS, OTHER_RIVALS, Stage, rivals_named, stages_named
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios.catalogue import run_named, scenario_names
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.packaging import PACKAGING

_EXPECTED = (Expectation(is_repro=True), NOTHING_EXPECTED)


def scope_of(
    rig: Rig,
    victims: Sequence[str] | None,
    rivals: Sequence[str] | None,
    stages: Sequence[str] | None,
    skip: Sequence[str] | None,
    exhaustive: bool,
) -> SweepScope:
    return SweepScope(
        hook_lives(rig.registry, chosen_victims(rig.registry, listed(victims))),
        stages_named(listed(stages)) or tuple(Stage),
        rivals_named(listed(rivals)) or GC_RIVALS,
        listed(skip),
        exhaustive,
    )


def pair_units(rig: Rig, asked: CompareRequest, scenarios: Sequence[str]) -> list[Unit]:
    """With no scenario named, it is the one of the rivals that were asked for."""
    pair = rig.plan.builds
    if not scenarios:
        work = partial(_swept, rig, pair, asked)
        return [Unit(scenario_of(asked.scope.rivals), "compare[{}]", work, _EXPECTED)]
    names = scenario_names(rig.registry, scenarios)
    work_on = partial(compare_scenario, rig, pair, asked, is_one_of_several=len(names) > 1)
    return [Unit(x, f"compare[{x}-{{}}]", partial(work_on, x), _EXPECTED) for x in names]


def compare_scenario(
    rig: Rig,
    pair: Sequence[Build],
    asked: CompareRequest,
    name: str,
    slot: Slot,
    *,
    is_one_of_several: bool = False,
) -> list[Result]:
    """The repro's result, and the fixed build's with the comparison."""

    def run(build: Build) -> Result:
        return run_named(name, rig.registry, build, partial(rig.target, slot, build), None)

    others = tuple(each for each in asked.scope.rivals if not each.collects) or OTHER_RIVALS
    rivals = {MOVING_GC: GC_RIVALS, INTERLEAVINGS: others}.get(name)
    if rivals and name not in [each.name for each in rig.registry.scenarios()]:
        narrowed = replace(asked, scope=replace(asked.scope, rivals=rivals))
        before, after = _swept(rig, pair, narrowed, slot)
    else:
        repro, fixed = (partial(run, each) for each in pair)
        before, after = compare_findings(repro, fixed, asked.runs, is_chancy=name != PACKAGING)
    if after.comparison:
        after.comparison = replace(after.comparison, is_one_of_several=is_one_of_several)
    return [before, after]


def _swept(rig: Rig, pair: Sequence[Build], asked: CompareRequest, slot: Slot) -> list[Result]:
    before, after = (rig.target(slot, each) for each in pair)
    return list(compare_pair(before, after, asked))
