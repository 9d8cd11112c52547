"""What a sweep is to cover."""

from dataclasses import dataclass

from pytest_arthook.results.rivals import Action, Rival, Stage
from pytest_arthook.results.workloads import Step, Workload


@dataclass(frozen=True)
class SweepScope:
    workloads: tuple[Workload, ...]
    stages: tuple[Stage, ...] = tuple(Stage)
    rivals: tuple[Rival, ...] = (Rival.GC,)
    # Packages, classes and libraries.
    skip: tuple[str, ...] = ()
    # No site is passed over inside a window.
    exhaustive: bool = False
    stop_at_fault: bool = False

    @property
    def only_collects(self) -> bool:
        return all(each.collects for each in self.rivals)

    @property
    def steps(self) -> list[Step]:
        return list(dict.fromkeys(step for each in self.workloads for step in each.steps))

    @property
    def pairs(self) -> list[tuple[Step, Action]]:
        """Each step that is to be paused, with each action that it is to meet."""
        steps = [step for step in self.steps if step.stage in self.stages]
        actions = [action for action in Action if action.rival in self.rivals]
        return [(step, action) for action in actions for step in steps if step.meets(action)]
