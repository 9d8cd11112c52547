"""A fault of a build, with all that explains it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.crashes.diagnosis import LogFinding
from pytest_arthook.crashes.stack import format_crash
from pytest_arthook.results.excerpts import Excerpt
from pytest_arthook.results.interleaving import side_by_side
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.titles import title_of
from pytest_arthook.results.windows import Window

_MISSING = "this libart lacks these names of the build's; `arthook symbols` says which ones matter:"


@dataclass(frozen=True)
class Finding:
    ending: Ending
    # With the scenario and the signature, the key in a known-findings file.
    method: str
    # What the build was put through: "a GC at ...", "the hammer ...".
    provocation: str
    replay: str | None = None
    window: Window | None = None
    # False if the build failed before it was put under any strain.
    provoked: bool = True
    notes: tuple[str, ...] = ()
    # The source around its window.
    excerpt: Excerpt | None = field(default=None, compare=False)

    @property
    def summary(self) -> str:
        return f"{self.ending.outcome}: {self.ending.detail}"

    @property
    def title(self) -> str:
        return title_of(self.ending, self.provocation, self.window)

    @property
    def probed_window(self) -> Window | None:
        """Its window, unless the build opened that itself."""
        return None if self.window is None or self.window.self_provoked else self.window

    def clues(self) -> list[str]:
        """Why a framework may have failed to start."""
        ending = self.ending
        lines = [f"it logged: {line}" for line in ending.warnings]
        if ending.missing_names:
            lines += [_MISSING, *(f"  {demangle(name)}" for name in ending.missing_names)]
        return lines

    def explain(self) -> str:
        ending = self.ending
        head = [self.title, self.summary, f"provoked by: {self.provocation}"]
        shown = []
        if window := self.probed_window:
            head.append(f"armed probe: {window.lead}")
            shown.append(side_by_side(window))
        shown += ["\n".join(self.excerpt.lines())] if self.excerpt else []
        shown += [format_crash(ending.crash).rstrip()] if ending.crash else []
        shown += [ending.java_stack.rstrip()] if ending.java_stack else []
        tail = [*self.clues(), *(ending.diagnosis.lines() if ending.diagnosis else ()), *self.notes]
        tail += [f"replay: {self.replay}"] if self.replay else []
        parts = ["\n".join(head), *shown, "\n".join(tail)]
        return ("\n\n" if shown else "\n").join(parts).rstrip()


def guard_findings(log_findings: Iterable[LogFinding]) -> list[Finding]:
    """What a build says against itself in the log counts even when nothing crashed."""
    return [
        Finding(
            Ending(Outcome.GUARD_OFF, f"the build logged: {each.line}"),
            method=each.name,
            provocation="starting the framework",
            provoked=False,
            notes=(f"likely cause: {each.cause}", f"remedy: {each.remedy}"),
        )
        for each in log_findings
    ]
