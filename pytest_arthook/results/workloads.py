"""A workload: what the paused thread does, in named steps."""

from dataclasses import dataclass

from pytest_arthook.results.rivals import Action, Stage


@dataclass(frozen=True)
class Step:
    name: str
    stage: Stage
    # As in "in a hooked call of" the workload's title.
    during: str
    # Each stage has one main step. The others are variants of it.
    is_main: bool = False
    meets_only_gc: bool = False
    # It costs too much to be taken in every round of a survey.
    is_slow: bool = False
    # It changes what follows it, so it is surveyed in rounds of its own.
    is_branch: bool = False

    def meets(self, action: Action) -> bool:
        return self.stage in action.rival.stages and (action is Action.GC or not self.meets_only_gc)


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

    def __hash__(self) -> int:
        return hash(self.name)
