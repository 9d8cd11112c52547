"""A window as two threads side by side: the pause, the rival's act, and what went wrong."""

import textwrap
from itertools import zip_longest

from pytest_arthook.results.places import describe, is_ours
from pytest_arthook.results.rivals import Stage
from pytest_arthook.results.windows import Window

RIVAL_THREAD = "arthook-rival"
_PAUSED_THREADS = ("", "main", "arthook-test")
COLUMN = 48
_DOES = {Stage.INSTALL: "hooks", Stage.CALL: "calls", Stage.REMOVE: "unhooks"}

Row = tuple[str, str]


def rows_of(window: Window) -> list[Row]:
    """The first is the heading."""
    site, ending = window.lead.site, window.ending
    went_wrong = f"{ending.outcome}: {ending.detail}"
    workload, action = window.lead.line.workload, window.lead.line.action
    rows = [
        ("the paused thread", f"the rival ({window.rival.value})"),
        (f"{'runs' if workload.is_users else _DOES[window.stage]} {workload.title}", ""),
        (f"is paused {'' if is_ours(site) else 'at '}{describe(site)}", ""),
        ("", workload.deeds.get(action, action.deed)),
    ]
    if ending.thread == RIVAL_THREAD:
        return [*rows, ("", went_wrong)]
    # A daemon of ART's, or the watchdog.
    elsewhere = f"on the thread {ending.thread}, " if ending.thread not in _PAUSED_THREADS else ""
    return [*rows, ("goes on", ""), (elsewhere + went_wrong, "")]


def side_by_side(window: Window) -> str:
    lines = [
        f"{left:{COLUMN}} | {right}".rstrip()
        for row in rows_of(window)
        for left, right in zip_longest(
            *(textwrap.wrap(x, COLUMN, max_lines=4) for x in row), fillvalue=""
        )
    ]
    lines.insert(1, f"{'-' * COLUMN}-+-{'-' * COLUMN}")
    return "\n".join(lines)
