"""A window: adjacent sites at which one rival gives one fault."""

from dataclasses import dataclass

from pytest_arthook.builds.site import GeneratedSite, Site
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Pause
from pytest_arthook.results.places import describe, is_ours, method_of, place
from pytest_arthook.results.rivals import Rival, Stage

GENERATED_CODE = "generated code"
_LISTED = 6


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
        if java := [site for site in self.sites if not site.is_machine_code]:
            return method_of(java[0])
        return next((site.library for site in self.sites if site.library), GENERATED_CODE)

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


def assembly_of(window: Window) -> tuple[str, ...]:
    """A note that lists its generated code, if it has any."""
    lines = [f"  {x.number:3}  {x.target}" for x in window.sites if isinstance(x, GeneratedSite)]
    shown = lines if len(lines) <= _LISTED else [*lines[: _LISTED - 2], "       ...", lines[-1]]
    return ("\n".join(["in generated code, the window lies before each of:", *shown]),) * bool(
        lines
    )
