"""Groups adjacent sites that fault in the same way."""

from collections.abc import Iterable
from itertools import groupby

from pytest_arthook.results.pauses import Effect, PauseResult
from pytest_arthook.results.windows import Window


def find_windows(path: Iterable[PauseResult]) -> list[Window]:
    """A window lies in one section, and is of one action."""
    parts: dict[object, list[PauseResult]] = {}
    for each in path:
        parts.setdefault((each.pause.line.section, each.pause.line.action), []).append(each)
    return [window for part in parts.values() for window in _windows_in(part)]


def _windows_in(part: list[PauseResult]) -> list[Window]:
    """A site at which the rival did nothing neither joins a window nor splits one."""
    faulty = {each.pause.site for each in part if each.effect.is_in_window}
    # A site that is safe in one step, or at one hit, is in the window all the same.
    telling = [
        each
        for each in part
        if each.effect.is_telling and (each.ending or each.pause.site not in faulty)
    ]
    windows = []
    for _, group in groupby(telling, lambda each: each.ending and each.ending.signature):
        members = list(group)
        # Java first, as its sites have source lines.
        faults = sorted(
            (each for each in members if each.effect is Effect.FAULT),
            key=lambda each: each.pause.site.is_machine_code,
        )
        if faults and faults[0].ending is not None:
            pauses = tuple(each.pause for each in members)
            unarmed = frozenset(x.site for x in pauses) - {each.pause.site for each in faults}
            windows.append(Window(pauses, faults[0].pause, faults[0].ending, passed_over=unarmed))
    return windows
