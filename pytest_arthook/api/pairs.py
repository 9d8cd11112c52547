"""The work of `compare`, scenario by scenario."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pytest_arthook.api.session import Unit
from pytest_arthook.builds.build import Build
from pytest_arthook.compare.findings import compare_findings
from pytest_arthook.compare.pair import Question, compare_pair
from pytest_arthook.results.judge import NOTHING_EXPECTED, Expectation
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result, scenario_of
from pytest_arthook.results.rivals import OTHER_RIVALS, Rival
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios.catalogue import run_named, scenario_names
from pytest_arthook.scenarios.packaging import PACKAGING

_EXPECTED = (Expectation(is_repro=True), NOTHING_EXPECTED)


def pair_units(rig: Rig, asked: Question, scenarios: Sequence[str]) -> list[Unit]:
    """With no scenario named, it is the one of the rivals that were asked for."""
    if not scenarios:
        work = partial(_swept, rig, asked)
        return [Unit(scenario_of(asked.reach.rivals), "compare[{}]", work, _EXPECTED)]
    names = scenario_names(rig.registry, scenarios)
    return [
        Unit(
            name,
            f"compare[{name}-{{}}]",
            partial(_compared, rig, asked, name, len(names)),
            _EXPECTED,
        )
        for name in names
    ]


def _swept(rig: Rig, asked: Question, slot: Slot) -> list[Result]:
    before, after = (rig.target(slot, each) for each in rig.plan.builds)
    return list(compare_pair(before, after, asked))


def _compared(rig: Rig, asked: Question, name: str, count: int, slot: Slot) -> list[Result]:
    def run(build: Build) -> Result:
        return run_named(name, rig.registry, build, partial(rig.target, slot, build), None)

    others = tuple(each for each in asked.reach.rivals if each is not Rival.GC) or OTHER_RIVALS
    rivals = {MOVING_GC: (Rival.GC,), INTERLEAVINGS: others}.get(name)
    if rivals and name not in [each.name for each in rig.registry.scenarios()]:
        before, after = _swept(rig, replace(asked, reach=replace(asked.reach, rivals=rivals)), slot)
    else:
        repro, fixed = (partial(run, each) for each in rig.plan.builds)
        before, after = compare_findings(repro, fixed, asked.runs, is_chancy=name != PACKAGING)
    after.comparison = after.comparison and replace(after.comparison, is_one_of_several=count > 1)
    return [before, after]
