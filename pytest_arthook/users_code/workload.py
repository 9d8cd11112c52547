"""One test or main as a workload, as in arthook.users."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pytest_arthook.agent.runner import Setting
from pytest_arthook.builds.users_program import UsersProgram
from pytest_arthook.results.rivals import Action, Stage
from pytest_arthook.results.workloads import USERS_CODE, Step, Workload

# A table of hooks is young only once in a process, and a second hook of ours tries nothing new.
_ACTIONS = [x for x in Action if x not in (Action.HOOK_MANY, Action.HOOK_SAME, Action.RACE)]
_DEEDS = {
    Action.GC: "collects, and moves its classes and objects",
    Action.CALL: "calls another hooked method",
    Action.UNHOOK: "removes another method's hook",
}


@dataclass(frozen=True)
class UsersCode:
    title: str
    program: UsersProgram
    # A Java class that implements arthook.users.UsersCode.
    java_class: str
    # The settings for each way to run it, with the simplest first.
    ways: Sequence[Mapping[str, Setting]]
    # How long it took with no rival.
    plain_s: float
    # The command that runs it again with these options.
    replay: Callable[[Sequence[str]], str]

    def workload(self, *, repeats: bool, threads: int = 0, races: int = 0) -> Workload:
        steps = [_step("test", "in", _ACTIONS)]
        steps += (
            _step(f"thread-{number}", "on another thread of", _ACTIONS)
            for number in range(1, threads + 1)
        )
        steps += (
            _step(f"{which}-{number}", f"in the {which} lambda of race {number} in", [Action.RACE])
            for number in range(1, races + 1)
            for which in ("first", "second")
        )
        return Workload(
            USERS_CODE,
            self.title,
            "arthook.users.UsersWorkload",
            self.java_class,
            tuple(steps),
            is_users=True,
            repeats=repeats,
            deeds=_DEEDS,
        )


def _step(name: str, during: str, actions: Sequence[Action]) -> Step:
    is_main = name == "test"
    return Step(
        name, Stage.CALL, during, is_main, tuple(actions), is_slow=True, is_branch=not is_main
    )
