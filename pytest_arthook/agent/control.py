"""Tells a fault of the framework from one of ours or of the runtime."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pytest_arthook.agent.target import Target
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result

CONTROL_TIMEOUT_S = 900
SURVIVED = "control: a run with no hook survived the same provocation"


def blame(
    result: Result,
    findings: Sequence[Finding],
    target: Target,
    provoke: Callable[[Target], Ending],
) -> None:
    """Files the findings, each fault only if the same provocation does no harm with no hook."""
    faults = [each for each in findings if _needs_control(each.ending)]
    for finding in findings:
        if not _needs_control(finding.ending):
            result.add(finding)
    if not faults:
        return
    control = provoke(target.without_framework(CONTROL_TIMEOUT_S))
    if not control.outcome.is_fault:
        survived = control.outcome is Outcome.PASSED
        note = SURVIVED if survived else f"control: no answer: {control.detail}"
        result.findings += [replace(each, notes=(*each.notes, note)) for each in faults]
        return
    with_no_hook = Finding(control, "control", "the same, with no framework loaded")
    result.doubt(
        "the control run, with no hook, failed too, so the fault may be the runtime's or ours\n\n"
        + "\n\n".join(finding.explain() for finding in (*faults, with_no_hook)),
        faults[0].ending,
        control,
    )


def _needs_control(ending: Ending) -> bool:
    return ending.outcome.is_fault and ending.outcome is not Outcome.FAILED_TO_START
