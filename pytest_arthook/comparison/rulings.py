"""Rules on a pair of sweeps, window by window. Nothing here runs anything."""

from collections.abc import Sequence

from pytest_arthook.builds.site import Site
from pytest_arthook.comparison.matching import counterparts, overlap
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.pauses import Effect, PauseResult
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival
from pytest_arthook.results.verdicts import Ruling, Verdict
from pytest_arthook.results.windows import Window

ONLY_BLOCKED = (
    "a new GC is blocked there, but one that is already under way could still move objects, and "
    "the rival mid-gc has not shown that to be safe"
)


def is_asked_about(window: Window, name: str | None) -> bool:
    """`name` is a method, with or without its class and package, or a function or a library."""
    return name is None or any(
        f".{site.class_name}.{site.method}".endswith(f".{name}") or name == site.library
        for site in window.sites
    )


def rule_on_windows(
    repro_sites: Sequence[Site], repro: Result, fixed: Result, only: str | None
) -> list[Ruling]:
    """A ruling for each window of the repro, and for each that only the fixed build has."""
    left = [each for each in fixed.findings if each.window and is_asked_about(each.window, only)]
    rulings = [
        _rule(finding, finding.window, repro_sites, fixed, left)
        for finding in repro.findings
        if finding.window and is_asked_about(finding.window, only)
    ]
    ruled = [ruling.finding for ruling in rulings]
    return rulings + [
        Ruling(Verdict.NOT_FIXED, each.provocation, f"new in the fixed build: {each.summary}", each)
        for each in left
        if each not in ruled
    ]


def _rule(
    finding: Finding, window: Window, sites: Sequence[Site], fixed: Result, left: list[Finding]
) -> Ruling:
    subject = str(window)
    probes = counterparts(window, sites, fixed.path or ())
    faulty = {each.pause.site for each in probes if each.effect.is_in_window}
    for other in fixed.findings:
        if other.window is None or other.window.lead.line.section != window.lead.line.section:
            continue
        if faulty.intersection(other.window.sites) or (
            other in left and overlap(window, other.window)
        ):
            return Ruling(Verdict.NOT_FIXED, subject, f"still open: {other.summary}", other)
    if not probes:
        reason = (
            "the fixed build has no such site; if the work moved, into ART or libc for one, "
            "the window may have moved with it"
            if fixed.path
            else "the fixed build could not be swept"
        )
        return Ruling(Verdict.INCONCLUSIVE, subject, reason, finding)
    if unproven := [each for each in probes if not each.effect.is_proof]:
        reason = f"the fixed build's probe there proved nothing ({unproven[0].effect.value})"
        return Ruling(Verdict.INCONCLUSIVE, subject, reason, finding)
    is_blocked = window.rival is Rival.GC and any(x.effect is Effect.BLOCKED for x in probes)
    if is_blocked and not _survives_a_gc_under_way(window, fixed):
        return Ruling(Verdict.INCONCLUSIVE, subject, ONLY_BLOCKED, finding)
    return Ruling(Verdict.FIXED, subject, _how_it_is_safe(window, probes), finding)


def _survives_a_gc_under_way(window: Window, fixed: Result) -> bool:
    section = window.lead.line.section._replace(rival=Rival.MID_GC)
    effects = [each.effect for each in fixed.path or () if each.pause.line.section == section]
    return bool(effects) and all(each.is_proof for each in effects)


def _how_it_is_safe(window: Window, probes: Sequence[PauseResult]) -> str:
    effects = {each.effect for each in probes}
    if effects == {Effect.BLOCKED}:
        under_way = ", and a GC that is under way does no harm" * (window.rival is Rival.GC)
        return f"the rival is blocked there{under_way}"
    if window.rival is not Rival.GC:
        return "the rival does no harm there"
    if Effect.MOVED not in effects:
        return "the guard refused the GC"
    is_about_class = window.ending.diagnosis and "class" in window.ending.diagnosis.name
    return "the backup followed its class" if is_about_class else "it survived the move"
