"""Faults that are not the build's: those of a stop or a signal from outside, and of the lab."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pytest_arthook.agent.events import Transcript
from pytest_arthook.agent.target import Target
from pytest_arthook.lab.gaps import gap_in
from pytest_arthook.results.outcome import Ending, Outcome

STOPPED_FROM_OUTSIDE = "a time limit ran out while the process was stopped from outside"
# ART's own limits, on suspending threads and on finalizers, go by the wall clock.
_TIMED_OUT = re.compile(r"(?i)timed out|timeout")
_COMPILER = "libart-compiler.so"
# As debuggerd says it from Android 9.
_SENDER = re.compile(r"^Fatal signal .*\(SI_\w+ from pid (\d+)")


def unless_from_outside(
    ending: Ending, target: Target, transcript: Transcript, said: Sequence[str]
) -> Ending:
    """The ending, or one with no answer in its place. `said` is what the process logged."""
    if not ending.outcome.is_fault:
        return ending
    abort_message = (ending.crash and ending.crash.abort_message) or ""
    words = "\n".join([ending.detail, ending.java_stack, abort_message])
    if transcript.was_stopped and (ending.outcome is Outcome.HUNG or _TIMED_OUT.search(words)):
        return replace(ending, outcome=Outcome.INCONCLUSIVE, detail=STOPPED_FROM_OUTSIDE)
    senders = [int(found[1]) for line in said if (found := _SENDER.match(line))]
    if ending.outcome is Outcome.CRASHED and senders and transcript.pid not in senders:
        detail = f"another process sent it a fatal signal: {ending.detail}"
        return replace(ending, outcome=Outcome.INCONCLUSIVE, detail=detail)
    if transcript.last("ready"):
        # Pine logs its absence at every start and does without, so it explains no later fault.
        said = [line for line in said if _COMPILER not in line]
    elif ending.outcome is Outcome.CRASHED and _names_the_compiler(target):
        # Epic looks for it in silence, and crashes as it starts if it is not there.
        said = [*said, _COMPILER]
    if target.lab and (gap := gap_in(target.lab, "\n".join([words, *said]))):
        return replace(ending, outcome=Outcome.ERROR, detail=f"{gap}\n{ending.detail}")
    return ending


def _names_the_compiler(target: Target) -> bool:
    libraries = target.build.libraries(target.abi) if target.build else []
    return any(_COMPILER.encode() in each.read_bytes() for each in libraries)
