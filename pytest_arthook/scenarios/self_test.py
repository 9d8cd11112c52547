"""Proves on a device, with no framework, the three things that every verdict rests on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM
from pytest_arthook.results.armings import Arming, Effect, Step
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.places import ORIGINAL
from pytest_arthook.scenarios.hammer import Load, run_load
from pytest_arthook.sweep.probing import Probing


@dataclass(frozen=True)
class Check:
    where: str
    name: str
    passed: bool
    detail: str
    files: Mapping[str, str] = field(default_factory=dict)


def self_test(target: Target) -> Iterator[Check]:
    def check(name: str, passed: bool, detail: str, ending: Ending) -> Check:
        files = {
            "logcat.txt": ending.log,
            "tombstone.txt": ending.tombstone,
            "stack.txt": ending.java_stack,
        }
        said = detail if passed else f"{detail}; the run ended as {ending.outcome}: {ending.detail}"
        return Check(target.device.name, name, passed, said, {k: v for k, v in files.items() if v})

    probing = Probing(target)
    effect = probing.arm([Arming(DEFAULT_VICTIM, Step.CALL, ORIGINAL, 1)])[0].effect
    execution = probing.executions[-1]
    yield check(
        "class-moves",
        effect is Effect.MOVED,
        f"{effect.value}, under {execution.collector}",
        execution.ending,
    )

    ending = launch_agent(target, "arthook.stress.DeliberateCrash", {}).ending
    has_stack = (
        ending.crash is not None and ending.crash.signal == "SIGSEGV" and bool(ending.crash.frames)
    )
    yield check("crash-is-seen", has_stack, ending.signature, ending)

    load = Load()
    execution = run_load(target, load)
    moves = execution.evidence.get("class_moves", 0)
    survived = execution.ending.outcome is Outcome.PASSED and bool(moves)
    yield check("survives-with-no-hook", survived, f"{load}, {moves} moves", execution.ending)
