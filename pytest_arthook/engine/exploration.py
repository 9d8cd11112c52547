"""The engine's loop. It is given an executor, and knows no device."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.ledger import Entry, Ledger, SurveyFailure
from pytest_arthook.engine.planner import (
    Task,
    next_orders,
    survey_processes,
    tasks_of,
    worth_a_gc_under_way,
)
from pytest_arthook.engine.progress import Progress
from pytest_arthook.engine.protocol import RaceOrder, SurveyOrder
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.standing import Standing
from pytest_arthook.engine.wanted import wanted_pauses
from pytest_arthook.results.pauses import Pause, PauseResult
from pytest_arthook.results.rivals import Rival


class Executor(Protocol):
    """Each call has a new process carry out the orders."""

    def survey(self, orders: Sequence[SurveyOrder]) -> Iterable[Entry]: ...

    def race(self, orders: Sequence[RaceOrder]) -> Iterable[Entry]: ...

    def spread(self, works: Sequence[Callable[["Executor"], None]]) -> None:
        """Does each work, with whichever executor of the same kind is free."""


@dataclass
class Exploration:
    """It can be read at any time, such as after Ctrl-C."""

    scope: SweepScope
    ledger: Ledger = field(default_factory=Ledger)
    tasks: list[Task] = field(default_factory=list)

    def survey(self, executor: Executor, java_sites: Iterable[Site]) -> list[Pause]:
        """The pauses that are wanted. None is, if the workloads fail with no rival."""
        for orders in survey_processes(self.scope):
            self.ledger.add(list(executor.survey(orders)))
            if self.ledger.of(SurveyFailure):
                return []
        return wanted_pauses(self.ledger, self.scope, java_sites)

    def race(self, executor: Executor, pauses: Sequence[Pause]) -> None:
        self.tasks, progress = [], Progress(len(pauses))

        def work(task: Task, own: Executor) -> None:
            while orders := next_orders(task, self.ledger, self.scope):
                entries = list(own.race(orders))
                self.ledger.add(entries)
                progress.note(entries)

        def make(wave: Sequence[Pause]) -> None:
            self.tasks += (tasks := tasks_of(wave, self.scope))
            executor.spread([partial(work, task) for task in tasks])

        make([each for each in pauses if each.line.action.rival is not Rival.MID_GC])
        if later := [each for each in pauses if each.line.action.rival is Rival.MID_GC]:
            worthy = worth_a_gc_under_way(later, self.path(), self.scope)
            progress.spare(len(later) - len(worthy))
            make(worthy)

    def path(self) -> list[PauseResult]:
        """What has become of each wanted pause, in the order of the code."""
        sections = (section for task in self.tasks for section in task)
        standings = (Standing(x, self.ledger, exhaustive=self.scope.exhaustive) for x in sections)
        return [result for each in standings for result in each.results()]
