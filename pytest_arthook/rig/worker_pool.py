"""Devices of one kind that work through a queue, and help each other with the tasks of a job."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

Worker = TypeVar("Worker")
_Made = TypeVar("_Made")
# A cancelled run wakes no one, so those that wait look for themselves.
LOOK_EVERY_S = 0.2


@dataclass(eq=False)
class _Task(Generic[Worker]):
    work: Callable[[Worker], Any]
    made: Future[Any] = field(default_factory=Future)


class WorkerPool(Generic[Worker]):
    """Each worker has a thread of its own, which calls `serve`."""

    def __init__(
        self,
        workers: Sequence[Worker],
        jobs: Sequence[Callable[[Worker], object]],
        cancelled: threading.Event,
    ) -> None:
        self.workers = workers
        self._first_jobs = dict(enumerate(jobs[: len(workers)]))
        self._jobs = deque(jobs[len(workers) :])
        self._unfinished = len(jobs)
        self._tasks = deque[_Task[Worker]]()
        self._changed = threading.Condition()
        self._cancelled = cancelled

    def serve(self, number: int) -> None:
        """Returns once every job is done. Jobs come before the tasks of others' jobs."""
        worker, job = self.workers[number], self._first_jobs.get(number)
        while job:
            try:
                job(worker)
            except BaseException:
                self._cancelled.set()
                raise
            with self._changed:
                self._unfinished -= 1
                self._changed.notify_all()
                job = self._jobs.popleft() if self._jobs and not self._cancelled.is_set() else None
        self._help(worker, (), until=lambda: not self._unfinished)

    def share(self, worker: Worker, works: Sequence[Callable[[Worker], _Made]]) -> list[_Made]:
        """For a job that `worker` is doing. The results are in the order of the works."""

        def is_over() -> bool:
            done = [each.made for each in own if each.made.done()]
            return len(done) == len(own) or any(each.exception() for each in done)

        own = list(map(_Task, works))
        with self._changed:
            self._tasks += own
            self._changed.notify_all()
        try:
            self._help(worker, own, until=is_over)
        finally:
            with self._changed:
                self._tasks = deque(each for each in self._tasks if each not in own)
        for each in own:
            if each.made.done() and (error := each.made.exception()):
                raise error
        if not is_over():
            raise KeyboardInterrupt
        return [each.made.result() for each in own]

    def _help(
        self, worker: Worker, own: Sequence[_Task[Worker]], until: Callable[[], bool]
    ) -> None:
        for task in iter(partial(self._next_task, own, until), None):
            try:
                task.made.set_result(task.work(worker))
            except BaseException as error:
                task.made.set_exception(error)
                if not isinstance(error, Exception):
                    raise
            finally:
                with self._changed:
                    self._changed.notify_all()

    def _next_task(
        self, own: Sequence[_Task[Worker]], until: Callable[[], bool]
    ) -> _Task[Worker] | None:
        with self._changed:
            while not (until() or self._cancelled.is_set()):
                if self._tasks:
                    task = next((x for x in self._tasks if x in own), self._tasks[0])
                    self._tasks.remove(task)
                    return task
                self._changed.wait(LOOK_EVERY_S)
        return None
