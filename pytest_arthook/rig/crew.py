"""Devices of one kind that work through a queue, and help each other with the pieces of a job."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

Hand = TypeVar("Hand")
_Made = TypeVar("_Made")
# A cancelled run wakes no one, so those that wait look for themselves.
LOOK_EVERY_S = 0.2


@dataclass(eq=False)
class _Piece(Generic[Hand]):
    work: Callable[[Hand], Any]
    made: Future[Any] = field(default_factory=Future)


class Crew(Generic[Hand]):
    """Each hand has a thread of its own, which calls `serve`."""

    def __init__(
        self,
        hands: Sequence[Hand],
        jobs: Sequence[Callable[[Hand], object]],
        cancelled: threading.Event,
    ) -> None:
        self.hands = hands
        self._first_jobs = dict(enumerate(jobs[: len(hands)]))
        self._jobs = deque(jobs[len(hands) :])
        self._unfinished = len(jobs)
        self._pieces = deque[_Piece[Hand]]()
        self._changed = threading.Condition()
        self._cancelled = cancelled

    def serve(self, number: int) -> None:
        """Returns once every job is done. Jobs come before the pieces of others' jobs."""
        hand, job = self.hands[number], self._first_jobs.get(number)
        while job:
            try:
                job(hand)
            except BaseException:
                self._cancelled.set()
                raise
            with self._changed:
                self._unfinished -= 1
                self._changed.notify_all()
                job = self._jobs.popleft() if self._jobs and not self._cancelled.is_set() else None
        self._help(hand, (), until=lambda: not self._unfinished)

    def share(self, hand: Hand, works: Sequence[Callable[[Hand], _Made]]) -> list[_Made]:
        """For a job that `hand` is doing. The results are in the order of the works."""

        def is_over() -> bool:
            done = [each.made for each in own if each.made.done()]
            return len(done) == len(own) or any(each.exception() for each in done)

        own = list(map(_Piece, works))
        with self._changed:
            self._pieces += own
            self._changed.notify_all()
        try:
            self._help(hand, own, until=is_over)
        finally:
            with self._changed:
                self._pieces = deque(each for each in self._pieces if each not in own)
        for each in own:
            if each.made.done() and (error := each.made.exception()):
                raise error
        if not is_over():
            raise KeyboardInterrupt
        return [each.made.result() for each in own]

    def _help(self, hand: Hand, own: Sequence[_Piece[Hand]], until: Callable[[], bool]) -> None:
        for piece in iter(partial(self._next_piece, own, until), None):
            try:
                piece.made.set_result(piece.work(hand))
            except BaseException as error:
                piece.made.set_exception(error)
                if not isinstance(error, Exception):
                    raise
            finally:
                with self._changed:
                    self._changed.notify_all()

    def _next_piece(
        self, own: Sequence[_Piece[Hand]], until: Callable[[], bool]
    ) -> _Piece[Hand] | None:
        with self._changed:
            while not (until() or self._cancelled.is_set()):
                if self._pieces:
                    piece = next((x for x in self._pieces if x in own), self._pieces[0])
                    self._pieces.remove(piece)
                    return piece
                self._changed.wait(LOOK_EVERY_S)
        return None
