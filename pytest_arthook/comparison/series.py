"""Finds where in a series of builds the findings first change. Nothing here runs anything."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class Boundary:
    """By their places in the series."""

    # The last build that is like the oldest, and the first that is not. None if none differs.
    last_alike: int
    first_changed: int | None
    # Between those two, or after the first if there is no second. They gave no answer.
    unanswered: tuple[int, ...]


def find_boundary(count: int, state_of: Callable[[int], Hashable | None]) -> Boundary | None:
    """`state_of` gives None for no answer. So does this, if the oldest build has none."""
    if (oldest := state_of(0)) is None:
        return None
    alike, changed, skipped = 0, count, set[int]()
    while left := [at for at in range(alike + 1, changed) if at not in skipped]:
        # The newest first: if that is like the oldest, there is nothing to look for.
        at = left[-1] if changed == count else left[len(left) // 2]
        if (state := state_of(at)) is None:
            skipped.add(at)
        elif state == oldest:
            alike = at
        else:
            changed = at
    return Boundary(alike, changed if changed < count else None, tuple(range(alike + 1, changed)))
