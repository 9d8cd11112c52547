"""A workload: what the paused thread does, in named steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_arthook.results.rivals import Action, Stage

# The name of a user's test or main as a workload, and so the `victim` of its windows.
USERS_CODE = "own"


@dataclass(frozen=True)
class Step:
    name: str
    stage: Stage
    # As in "in a hooked call of" the workload's title.
    during: str
    # Each stage has one main step. The others are variants of it.
    is_main: bool = False
    actions: tuple[Action, ...] = tuple(Action)
    # It costs too much to be taken in every round of a survey.
    is_slow: bool = False
    # It changes what follows it, so it is surveyed in rounds of its own.
    is_branch: bool = False

    def meets(self, action: Action) -> bool:
        return self.stage in action.rival.stages and action in self.actions


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    # A Java class that implements arthook.engine.Workload, and what its constructor is given.
    java_class: str
    argument: str
    # In the order in which they run.
    steps: tuple[Step, ...]
    # Whether its calls hold any object, if that is known. Diagnoses depend on it.
    has_references: bool | None = None
    is_users: bool = False
    # False if a process can run only one round of it.
    repeats: bool = True
    # What an action does to it, where that is not `Action.deed`.
    deeds: Mapping[Action, str] = field(default_factory=dict, compare=False)

    def __hash__(self) -> int:
        return hash(self.name)
