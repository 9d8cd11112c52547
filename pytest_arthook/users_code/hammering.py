"""Runs a user's code with no probes while another thread collects, for what no pause reaches."""

from dataclasses import replace
from functools import partial

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import Execution, absorb
from pytest_arthook.agent.target import Target
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import HAMMER, Result
from pytest_arthook.scenarios.hammer import Load, control_of_hammer
from pytest_arthook.users_code.launching import UsersLaunch
from pytest_arthook.users_code.request import Request
from pytest_arthook.users_code.stacks import trimmed
from pytest_arthook.users_code.workload import UsersCode

# As in Hammer.java.
BALLAST_SLICES = 8
_COUNTS = ("hammer_rounds", "gc_count", "class_moves")


def is_own_judgement(ending: Ending) -> bool:
    """The code itself says that it failed, so no control run of ours can speak for it."""
    return ending.outcome in (Outcome.THREW, Outcome.WRONG_VALUE)


def hammer_users_code(
    result: Result, target: Target, code: UsersCode, request: Request, launch: UsersLaunch
) -> None:
    def run(how: UsersLaunch, *, collects: bool = True) -> Ending:
        settings = {"code": code.java_class, "ballast_slices": str(BALLAST_SLICES)}
        executions.append(
            how(target, "arthook.users.UsersHammer", {**settings, "hammer": collects})
        )
        return executions[-1].ending

    executions: list[Execution] = []
    ending = run(launch)
    can_wear_out = launch.repeats and is_own_judgement(ending)
    wears_out = can_wear_out and run(launch, collects=False).outcome.is_fault
    if wears_out or (launch.repeats and ending.outcome is Outcome.SKIPPED):
        ending = run(replace(launch, repeats=False))
    provocation = f"{code.title}, against the GC hammer"
    finding = Finding(trimmed(ending), HAMMER, provocation, code.replay(request.rival_words))
    if is_own_judgement(ending):
        result.add(finding)
    else:
        blame(result, [finding], target, partial(control_of_hammer, Load()))
    if ending.outcome is Outcome.PASSED:
        result.evidence.update({name: executions[-1].evidence[name] for name in _COUNTS})
        if target.options["trust_hammer"] and not result.evidence["class_moves"]:
            result.doubt("the hammer is trusted, but the test was over before it moved a class")
    result.scope.left_out.discard(HAMMER)
    absorb(result, executions, with_guards=False)
