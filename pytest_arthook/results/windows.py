"""A window: adjacent sites at which one rival gives one fault."""

from dataclasses import dataclass

from pytest_arthook.builds.site import Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Pause
from pytest_arthook.results.places import describe, is_ours, method_of, place
from pytest_arthook.results.rivals import Rival, Stage


@dataclass(frozen=True)
class Window:
    pauses: tuple[Pause, ...]
    # The pause that explains and replays it, and how that ended.
    lead: Pause
    ending: Ending
    # The build's own call to gc() opened it, not a probe.
    self_provoked: bool = False
    # Not armed, as the sites on both sides of them fault alike.
    passed_over: frozenset[Site] = frozenset()

    @property
    def victim(self) -> str:
        return self.lead.line.workload.name

    @property
    def stage(self) -> Stage:
        return self.lead.line.step.stage

    @property
    def rival(self) -> Rival:
        return self.lead.line.action.rival

    @property
    def sites(self) -> list[Site]:
        return list(dict.fromkeys(pause.site for pause in self.pauses))

    @property
    def method(self) -> str:
        """A key of known findings, so never a name that comes and goes with a library's symbols."""
        java = [site for site in self.sites if not site.is_native]
        return method_of(java[0]) if java else self.sites[0].class_name

    def __str__(self) -> str:
        first, last, occasion = self.sites[0], self.sites[-1], self.lead.line.occasion
        if self.self_provoked:
            return f"the build's own gc() in {place(first)}, {occasion}"
        if first == last:
            return (
                f"{self.rival.noun} {'' if is_ours(first) else 'at '}{describe(first)}, {occasion}"
            )
        span = f"from {place(first)} to {place(last)}, {len(self.sites)} sites"
        return f"{self.rival.noun} {span}, {occasion}"
