"""What a forecast says of each name that a build wants of one ART."""

from dataclasses import dataclass

from pytest_arthook.crashes.demangle import demangle

SYMBOLS = "symbols"
WORKS, REFUSES = "works", "refuses"
NOT_COVERED = "this covers names alone: not ART's offsets, its layouts or its behaviour"


@dataclass
class ArtName:
    name: str
    # The first table that has it, and its whole name there.
    table: str | None = None
    symbol: str | None = None
    # For a missing one, the most similar name in this ART.
    nearest: str | None = None
    # No ART at hand has it, and one of them has this, which is nearly the same.
    very_like: str | None = None
    is_on_lab: bool = False
    # It is only in tables in which the build did not find it.
    is_unreadable: bool = False
    # What the build does on the lab without it: `WORKS`, `REFUSES` or an outcome.
    without: str | None = None
    # A name of this ART that the build took in its place, or that it might take.
    stand_in: str | None = None
    possible_stand_in: str | None = None

    @property
    def demangled(self) -> str:
        return demangle(self.name)

    @property
    def state(self) -> str:
        """For a cell of a table."""
        if self.table and not self.is_unreadable:
            return self.table
        if not self.is_on_lab:
            return "missing"
        change = "replaced" if self.stand_in else "unreadable" if self.is_unreadable else "lost"
        return f"{change}: {'unsure' if self.possible_stand_in else self.without or 'untried'}"
