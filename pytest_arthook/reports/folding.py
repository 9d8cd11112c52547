"""Shortens stacks for a terminal: repeated frames, our own and ART's interpreter are folded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pytest_arthook.crashes.model import Crash, Frame, InlinedCall
from pytest_arthook.crashes.stack import SHOWN_FRAMES, SIGNATURE_FRAMES, bare_name, format_crash
from pytest_arthook.results.titles import is_in_their_library

MAX_CYCLE_FRAMES = 64
_JAVA_FRAME = "\tat "
# The samples stand for a user's code.
_OURS = re.compile(r"\tat (arthook\.(?!sample\.)|com\.android\.internal\.os\.)")
_REFLECTION = "\tat java.lang.reflect.Method.invoke("
_CAUSED_BY = "Caused by: "
# What lies between any two Java methods, and on top of every abort.
_PLUMBING = re.compile(
    r"art::interpreter::|Mterp|mterp_|nterp_|ExecuteMterp|ExecuteSwitchImpl|art_quick_invoke_"
    r"|art_quick_to_interpreter|artQuickToInterpreterBridge|art_quick_generic_jni"
    r"|art::ArtMethod::Invoke$|art::Invoke\w+Arg|art::\w*InvokeWithArgArray"
    r"|abort$|raise$|gsignal$|pthread_kill|art::Runtime::Abort|android::base::|std::"
)


def first_lines(lines: Sequence[str], room: int) -> list[str]:
    """No more than `room` lines, of which the last says how many more there are."""
    if len(lines) <= room:
        return list(lines)
    return [*lines[: room - 1], f"... {len(lines) - room + 1} more lines"] if room > 0 else []


def folded(text: str) -> list[str]:
    """Its lines, with the Java frames among them folded."""
    lines: list[str] = []
    for is_frame, run in groupby(text.splitlines(), lambda line: line.startswith(_JAVA_FRAME)):
        own = list(run)
        lines += _without_cycles(list(_without_ours(own))) if is_frame else own
    return lines


def java_lines(stack: str, room: int) -> list[str]:
    """The last cause is the first thing that went wrong, so it is cut last."""
    lines = folded(stack.strip())
    causes = [at for at, line in enumerate(lines) if line.startswith(_CAUSED_BY)]
    if len(lines) > room and causes:
        lines = [lines[0], "\t...", *lines[causes[-1] :]] if room > 5 else lines[causes[-1] :]
    return first_lines(lines, room)


def crash_lines(crash: Crash, room: int) -> list[str]:
    """The top frames and the build's own come first. The numbers show what is left out."""
    heading, *facts = format_crash(replace(crash, frames=())).splitlines()
    # An abort message can hold a dump of every thread.
    lines = [heading, *first_lines(facts, max(2, room // 2))]
    numbers = _telling_frames(crash.frames)[: max(0, room - len(lines) - 1)]
    lines += (f"  #{number:02} {_frame_line(crash.frames[number])}" for number in sorted(numbers))
    if more := len(crash.frames) - len(numbers):
        lines.append(f"  and {more} more frames")
    return lines[:room]


def _telling_frames(frames: Sequence[Frame]) -> list[int]:
    """Their numbers, with the most telling first. A frame that is there already says no more."""
    first = {(each.module, each.pc, each.symbol): at for at, each in reversed([*enumerate(frames)])}
    numbers = sorted(first.values())
    theirs = [at for at in numbers if is_in_their_library(frames[at])]
    near = (at for at in numbers if at < SHOWN_FRAMES and frames[at].symbol)
    named = [at for at in near if not _is_plumbing(frames[at])]
    top = [*numbers[:1], *named[:1], *theirs[:1], *named[:SIGNATURE_FRAMES]]
    return list(dict.fromkeys([*top, *theirs, *named, *numbers[:SIGNATURE_FRAMES]]))


def _is_plumbing(frame: Frame) -> bool:
    name = bare_name(frame)
    is_ours = "libarthook-" in (frame.module or "") or _OURS.match(_JAVA_FRAME + name)
    return bool(is_ours or _PLUMBING.match(name))


def _frame_line(frame: Frame) -> str:
    """A function's types take more room than they are worth."""
    words = [] if frame.pc is None else [f"pc {frame.pc:08x}"]
    words += [bare_name(replace(frame, symbol=None))] if frame.module else []
    words += [bare_name(frame)] if frame.symbol else []
    inlined = (f", inlined {x.function}{_source(x)}" for x in reversed(frame.inlined))
    return " ".join(words) + _source(frame) + "".join(inlined)


def _source(place: Frame | InlinedCall) -> str:
    return f" ({place.file}:{place.line})" if place.file and place.line else ""


def _without_ours(frames: list[str]) -> Iterator[str]:
    """Reflection counts as ours where we called it."""
    is_ours = [bool(_OURS.match(frame)) for frame in frames]
    for at in range(len(frames) - 1):
        is_ours[at] |= is_ours[at + 1] and frames[at].startswith(_REFLECTION)
    for ours, pairs in groupby(zip(is_ours, frames, strict=True), lambda pair: pair[0]):
        run = [frame for _, frame in pairs]
        yield from [f"\t... {len(run)} frames of arthook"] if ours and len(run) > 1 else run


def _without_cycles(frames: list[str]) -> list[str]:
    kept, at = [], 0
    while at < len(frames):
        lengths = range(1, min(MAX_CYCLE_FRAMES, len(frames) - at) + 1)
        saved = {length: (_turns(frames, at, length) - 1) * length for length in lengths}
        length = max(lengths, key=saved.__getitem__)
        kept += frames[at : at + length]
        at += length
        # The line that says so takes the place of one frame.
        if saved[length] > 1:
            what, more = "frame" if length == 1 else f"{length} frames", saved[length] // length
            kept.append(f"\t... the {what} above, {more} more time{'s' * (more > 1)}")
            at += saved[length]
    return kept


def _turns(frames: list[str], start: int, length: int) -> int:
    end = start + length
    while end < len(frames) and frames[end] == frames[end - length]:
        end += 1
    return (end - start) // length
