"""Arms the one probe that a replay line names."""

import re
from dataclasses import replace

from pytest_arthook.agent.runner import absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.armings import Arming, Effect, Step
from pytest_arthook.results.result import Result, Scope, scenario_of
from pytest_arthook.results.rivals import Rival
from pytest_arthook.sweep.plan import plan
from pytest_arthook.sweep.probing import Probing
from pytest_arthook.sweep.reach import Reach, Terrain
from pytest_arthook.sweep.sweep import add_probes
from pytest_arthook.sweep.trace import trace

_KEY = re.compile(r"([a-z-]+):(.+):([0-9]{1,9})(\+[0-9]+)?")


def replay_site(target: Target, reach: Reach, key: str) -> Result:
    terrain = Terrain(target, replace(reach, stop_at_fault=True))
    armings = [_arming(terrain, key.strip())]
    if armings[0].rival is Rival.GC and not armings[0].site.is_native:
        # The key does not say whether it was a process's first hook.
        armings.insert(0, replace(armings[0], needs_fresh_process=True))
    probing = Probing(terrain)
    both = probing.arm(armings)
    probing.path = [each for each in both if each.effect is not Effect.NOT_REACHED] or both[:1]
    result = Result(scenario_of(reach.rivals), scope=Scope(is_narrowed=True))
    add_probes(result, probing)
    absorb(result, probing.executions)
    return result


def _arming(terrain: Terrain, key: str) -> Arming:
    victim, rival = terrain.reach.victims[0], terrain.reach.rivals[0]
    parts = _KEY.fullmatch(key)
    steps = {step.value: step for step in Step if step.stage in rival.stages}
    if parts and parts[1] in steps and parts[4]:
        traced = trace(terrain, [victim])
        for arming in plan(traced.rounds, [steps[parts[1]].stage], [rival]):
            if arming.key == key:
                return arming
    elif parts and parts[1] in steps and int(parts[3]):
        for site in (each for each in terrain.by_id.values() if each.name == parts[2]):
            named = terrain.with_sources({site}).get(site, site)
            return Arming(victim, steps[parts[1]], named, int(parts[3]), rival)
    raise UsageError(
        f"{key!r} is no site of this build; copy STEP:ID:HIT from a finding's replay line"
    )
