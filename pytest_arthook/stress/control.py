"""Tells a fault of the framework from one of ours or of the runtime."""

from collections.abc import Callable
from dataclasses import replace

from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.target import Target

CONTROL_TIMEOUT_S = 900
SURVIVED = "control: a run with no hook survived the same provocation"


def blame(
    result: Result,
    findings: list[Finding],
    target: Target,
    provoke: Callable[[Target], Ending | None],
) -> None:
    """Adds the findings to the result if the same provocation does no harm with no hook."""
    if not findings:
        return
    control = provoke(target.without_framework(CONTROL_TIMEOUT_S))
    if control is None or not control.outcome.is_fault:
        survived = control is None or control.outcome is Outcome.PASSED
        note = SURVIVED if survived else f"control: no answer: {control and control.detail}"
        result.findings += [replace(each, notes=(*each.notes, note)) for each in findings]
        return
    with_no_hook = Finding(control, "control", "the same, with no framework loaded")
    result.doubts.append(
        "the control run, with no hook, failed too, so the fault may be the runtime's or ours\n\n"
        + "\n\n".join(finding.explain() for finding in (*findings, with_no_hook))
    )
