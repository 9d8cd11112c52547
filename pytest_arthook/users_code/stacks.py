"""Says where in the user's own code a failure lies."""

import re
from dataclasses import replace

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.ledger import Ledger, Rounds, Trace
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.pauses import Pause
from pytest_arthook.results.places import place

_RUNNERS = re.compile(
    r"(?m)^\tat (org\.junit\.(runners?|rules|internal\.runners)\.|com\.android\.internal\.os\."
    r"|arthook\.(junit\.|users\.|engine\.|Agent\.|RaceConductor\.)|java\.lang\.reflect\.Method\.invoke"
    r"(?=.*\n\tat (org\.junit|arthook\.users|com\.android\.internal)\.)).*\n?"
)


def trimmed(ending: Ending) -> Ending:
    """Without the frames of JUnit's runners and of ours."""
    return replace(ending, java_stack=_RUNNERS.sub("", ending.java_stack))


def lines_running(ledger: Ledger, pause: Pause) -> str | None:
    """The user's methods that were under way at a pause, outermost first, each at its line."""
    rounds = Rounds.FIRST if pause.line.is_first_round else Rounds.USUAL
    for trace in reversed(ledger.of(Trace)):
        if (trace.step, trace.rounds) == (pause.line.step, rounds) and (
            frames := _frames_at(trace, pause)
        ):
            return ", then ".join(map(place, frames))
    return None


def _frames_at(trace: Trace, pause: Pause) -> list[Site]:
    frames: list[Site] = []
    for spot in trace.spots():
        site = spot.site
        if site.is_users:
            methods = [_method(each) for each in reversed(frames)]
            # Any frames above its own have been left by an exception.
            if site.kind != "entry" and _method(site) in methods:
                del frames[-1 - methods.index(_method(site)) :]
            frames.append(site)
        if spot == pause.spot:
            return [each for each in frames if not each.method.startswith("access$")]
        if site.kind == "return":
            frames.pop()
    return []


def _method(site: Site) -> tuple[str, str, str]:
    return site.class_name, site.method, site.descriptor
