"""A site: a place in a build's code at which a thread can be paused."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    id: int
    class_name: str
    method: str
    descriptor: str
    file: str | None
    line: int | None
    # call, new, array or loop
    kind: str
    # The method that is called, or the type that is allocated.
    target: str
    variable: str | None
    calls_native: bool = False
