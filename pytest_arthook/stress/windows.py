"""Groups adjacent sites that fault in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pytest_arthook.builds.sites import Site
from pytest_arthook.stress.armings import Arming, Stage
from pytest_arthook.stress.outcome import Ending
from pytest_arthook.stress.probing import Effect, Probed
from pytest_arthook.stress.sites import describe, method_of, place, site_json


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

    def to_json(self) -> dict[str, Any]:
        return {
            "signature": self.ending.signature,
            "outcome": self.ending.outcome.value,
            "victim": self.victim,
            "stage": self.stage.value,
            "method": self.method,
            "description": str(self),
            "sites": [site_json(site) for site in self.sites],
        }


def find_windows(path: Iterable[Probed]) -> list[Window]:
    """A site that proved nothing either way neither joins a window nor splits one."""
    decided = (each for each in path if each.effect is Effect.FAULT or each.effect.is_proof)
    windows = []
    for _, group in groupby(decided, key=_kind):
        members = list(group)
        if members[0].ending is not None:
            windows.append(Window(tuple(each.arming for each in members), members[0].ending))
    return windows


def _kind(probed: Probed) -> tuple[str, Stage, str | None]:
    signature = probed.ending.signature if probed.ending else None
    return probed.arming.victim, probed.arming.step.stage, signature
