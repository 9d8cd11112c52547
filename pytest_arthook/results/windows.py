"""A window: adjacent sites that fault in the same way."""

from dataclasses import dataclass

from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Arming, Stage
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.places import describe, method_of, place


@dataclass(frozen=True)
class Window:
    armings: tuple[Arming, ...]
    # Of the first site.
    ending: Ending
    # The build's own call to gc() opened it, not a probe.
    self_provoked: bool = False

    @property
    def victim(self) -> str:
        return self.armings[0].victim

    @property
    def stage(self) -> Stage:
        return self.armings[0].step.stage

    @property
    def sites(self) -> list[Site]:
        return list(dict.fromkeys(arming.site for arming in self.armings))

    @property
    def method(self) -> str:
        return method_of(self.sites[0])

    def __str__(self) -> str:
        first, last, occasion = self.sites[0], self.sites[-1], self.armings[0].occasion
        if self.self_provoked:
            return f"the build's own gc() in {place(first)}, {occasion}"
        if first == last:
            return f"a GC {'' if first.id < 0 else 'at '}{describe(first)}, {occasion}"
        return f"a GC from {place(first)} to {place(last)}, {len(self.sites)} sites, {occasion}"
