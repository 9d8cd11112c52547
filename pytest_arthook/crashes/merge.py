"""Joins the reports of one crash: its `Fatal signal` line, its dump, its tombstone, any echo."""

from collections.abc import Iterable
from dataclasses import replace

from pytest_arthook.crashes.model import MAX_LOG_LINES, Crash

# A dump follows its signal within seconds. Much later, it is another process with that pid.
SAME_CRASH_WITHIN_S = 60
_MUST_AGREE = ("kind", "pid", "tid", "signal", "exception", "timestamp")
# How far back to look for the other half of a report that has no pid.
_NEARBY = 4


def merge(reports: Iterable[Crash]) -> list[Crash]:
    crashes: list[Crash] = []
    places_by_pid: dict[int | None, list[int]] = {}
    for report in reports:
        nearby = range(max(0, len(crashes) - _NEARBY), len(crashes))
        candidates = [*nearby, *places_by_pid.get(report.pid, [])[-_NEARBY:]]
        place = next((at for at in reversed(candidates) if _same(crashes[at], report)), None)
        if place is None:
            place = len(crashes)
            crashes.append(report)
        else:
            crashes[place] = _joined(crashes[place], report)
        if (pid := crashes[place].pid) and place not in places_by_pid.setdefault(pid, []):
            places_by_pid[pid].append(place)
    return crashes


def _same(first: Crash, second: Crash) -> bool:
    # One thread's address can differ by a cut, or by its tag bits.
    same_thread = first.tid is not None and first.tid == second.tid
    for name in _MUST_AGREE if same_thread else (*_MUST_AGREE, "fault_addr"):
        one, other = getattr(first, name), getattr(second, name)
        if one is not None and other is not None and one != other:
            return False
    if None not in (first.logged_at, second.logged_at) and not (
        first.timestamp and second.timestamp
    ):
        apart = abs((first.logged_at or 0) - (second.logged_at or 0))
        if SAME_CRASH_WITHIN_S < apart < 86400 - SAME_CRASH_WITHIN_S:
            return False
    # ART prints the stack from another place than the dump does.
    if first.from_abort_log != second.from_abort_log and not (first.pid and second.pid):
        return same_thread or (first.from_abort_log and second.signal in ("SIGABRT", None))
    if _dumped(first) and _dumped(second):
        short, long = sorted(
            ([f.pc or f.symbol for f in c.frames] for c in (first, second)), key=len
        )
        if not set(short) <= set(long):
            return False
        return bool(first.pid or second.pid) or (first.logged_at is not None and short == long)
    if (first.pid and second.pid) or (first.tid and second.tid):
        return True
    # Some reporters print the signal before the banner.
    if first.signal and not (first.pid or first.tid or first.frames or second.signal):
        return True
    # A report that lost its pid can only be the rest of one that has no stack yet.
    return not first.frames and not second.pid and (first.kind == "native" or not second.frames)


def _dumped(crash: Crash) -> int:
    return 0 if crash.from_abort_log else len(crash.frames)


def _joined(first: Crash, second: Crash) -> Crash:
    """The fuller report's facts stand."""
    base, other = sorted(
        (first, second), key=lambda c: (-_dumped(c), -len(c.registers), c.from_abort_log)
    )
    gaps = {name: value for name, value in vars(other).items() if getattr(base, name) in (None, {})}
    if other.from_abort_log and not base.frames:
        gaps.update(frames=other.frames, from_abort_log=True)
    return replace(base, **gaps, log=tuple(dict.fromkeys(first.log + second.log))[:MAX_LOG_LINES])
