"""A fault of a build, with all that explains it."""

from collections.abc import Iterable
from dataclasses import dataclass

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.crashes.diagnosis import LogFinding
from pytest_arthook.crashes.stack import format_crash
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

    @property
    def summary(self) -> str:
        return f"{self.ending.outcome}: {self.ending.detail}"

    @property
    def title(self) -> str:
        return title_of(self.ending, self.provocation, self.window)

    def explain(self) -> str:
        ending = self.ending
        lines = [self.title, self.summary, f"provoked by: {self.provocation}"]
        if self.window is not None and not self.window.self_provoked:
            lines += [f"armed probe: {self.window.lead}", "", side_by_side(self.window)]
            lines += [] if ending.crash or ending.java_stack else [""]
        if ending.crash is not None:
            lines += ["", format_crash(ending.crash).rstrip(), ""]
        if ending.java_stack:
            lines += ["", ending.java_stack.rstrip(), ""]
        lines += (f"it logged: {line}" for line in ending.warnings)
        if ending.missing_names:
            lines.append(_MISSING)
            lines += (f"  {demangle(name)}" for name in ending.missing_names)
        if ending.diagnosis is not None:
            lines += ending.diagnosis.lines()
        lines += self.notes
        if self.replay:
            lines.append(f"replay: {self.replay}")
        return "\n".join(lines).rstrip()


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
