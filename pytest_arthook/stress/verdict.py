"""Judges a pair of sweeps, window by window. Nothing here runs anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from pytest_arthook.builds.build import Build
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.matching import counterparts, overlap
from pytest_arthook.stress.probing import Effect
from pytest_arthook.stress.sweep import Sweep
from pytest_arthook.stress.windows import Window


class Verdict(str, Enum):
    """From best to worst."""

    FIXED = "fixed"
    NOT_REPRODUCED = "not-reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_FIXED = "not-fixed"

    def __str__(self) -> str:
        return self.value


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.NOT_REPRODUCED)


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    subject: str
    reason: str
    # The fixed build's fault if it has one, else the repro's.
    finding: Finding | None = None

    def to_json(self) -> dict[str, Any]:
        window = self.finding.window if self.finding else None
        return {
            **(window.to_json() if window else {}),
            "verdict": self.verdict.value,
            "subject": self.subject,
            "reason": self.reason,
            "replay": self.finding.replay if self.finding else None,
        }


def is_asked_about(window: Window, name: str | None) -> bool:
    """`name` is a method with any site in the window, with or without its class and package."""
    return name is None or any(
        f".{site.class_name}.{site.method}".endswith(f".{name}") for site in window.sites
    )


def judge_windows(repro_build: Build, repro: Sweep, fixed: Sweep, only: str | None) -> list[Ruling]:
    """A ruling for each window of the repro, and for each that only the fixed build has."""
    left = [each for each in fixed.findings if each.window and is_asked_about(each.window, only)]
    rulings = [
        _judge(finding, finding.window, repro_build, fixed, left)
        for finding in repro.findings
        if finding.window and is_asked_about(finding.window, only)
    ]
    ruled = [ruling.finding for ruling in rulings]
    return rulings + [
        Ruling(Verdict.NOT_FIXED, each.provocation, f"new in the fixed build: {each.summary}", each)
        for each in left
        if each not in ruled
    ]


def _judge(
    finding: Finding, window: Window, build: Build, fixed: Sweep, left: list[Finding]
) -> Ruling:
    subject = str(window)
    probes = counterparts(window, build, fixed.path)
    faulty = {each.arming for each in probes if each.effect is Effect.FAULT}
    for other in fixed.findings:
        if other.window is None:
            continue
        if faulty.intersection(other.window.armings) or (
            other in left and overlap(window, other.window)
        ):
            return Ruling(Verdict.NOT_FIXED, subject, f"still open: {other.summary}", other)
    if not probes:
        reason = (
            "the fixed build has no such site; if the work moved, to native code for one, "
            "the window may have moved with it"
            if fixed.path
            else "the fixed build could not be swept"
        )
        return Ruling(Verdict.INCONCLUSIVE, subject, reason, finding)
    if unproven := [each for each in probes if not each.effect.is_proof]:
        reason = f"the fixed build's probe there proved nothing ({unproven[0].effect.value})"
        return Ruling(Verdict.INCONCLUSIVE, subject, reason, finding)
    if all(each.effect is Effect.REFUSED for each in probes):
        return Ruling(Verdict.FIXED, subject, "the guard refused the GC", finding)
    return Ruling(Verdict.FIXED, subject, "the backup followed its class", finding)
