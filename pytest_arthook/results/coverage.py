"""How much of a framework's code a sweep reached."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from pytest_arthook.builds.site import Site
from pytest_arthook.results.places import method_of


@dataclass(frozen=True)
class Unreached:
    """A method or function with sites that no probe was at."""

    name: str
    missed: int
    sites: int


@dataclass(frozen=True)
class Coverage:
    java_reached: int
    java_sites: int
    native_reached: int
    native_sites: int
    unreached: tuple[Unreached, ...]
    # Packages and libraries, whose sites are in none of the counts.
    left_out: tuple[str, ...]
    # Such code has no total, as it is known only where a thread has run it.
    generated_reached: int = 0

    def __str__(self) -> str:
        left_out = f"; left out {', '.join(self.left_out)}" if self.left_out else ""
        generated = f", and {self.generated_reached} in generated code"
        return (
            f"reached {self.java_reached} of {self.java_sites} sites in Java and "
            f"{self.native_reached} of {self.native_sites} in native code"
            f"{generated if self.generated_reached else ''}{left_out}"
        )


def coverage_of(
    sites: Collection[Site], reached: Iterable[Site], left_out: Iterable[str]
) -> Coverage:
    distinct = set(reached)
    ids = {site.id for site in distinct}
    counts = Counter((site.is_native, site.id in ids) for site in sites)
    totals = Counter(map(method_of, sites))
    missed = Counter(method_of(site) for site in sites if site.id not in ids)
    return Coverage(
        counts[False, True],
        counts[False, True] + counts[False, False],
        counts[True, True],
        counts[True, True] + counts[True, False],
        tuple(Unreached(name, count, totals[name]) for name, count in sorted(missed.items())),
        tuple(left_out),
        sum(site.is_generated for site in distinct),
    )
