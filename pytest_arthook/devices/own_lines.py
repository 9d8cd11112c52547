"""Picks from a device's log what may be saved. On someone's own phone, the rest is private."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator

from pytest_arthook.devices.logcat import SAVED_LINES, LogLine

# The tag of a native crash's dump, which another process writes, and how a dump begins.
_DUMP_TAG = "DEBUG"
_BANNER = "*** *** ***"
_DUMPED = re.compile(r"pid: (\d+), ")
# The parts of Android that say why a process started or ended.
_SYSTEM_TAGS = re.compile(
    r"(/system/bin/)?(ActivityManager|ActivityTaskManager|Zygote|libc|DEBUG|debuggerd\d*"
    r"|crash_dump\d*|tombstoned|lowmemorykiller|lmkd|libprocessgroup|Process)"
)
_PID = re.compile(r"(?i)(?:\b(?:pid|proc|process|killing)[ :=]+|' \()(\d+)\b")


def lines_about(
    lines: Iterable[LogLine], pids: Collection[int | None], package: str | None = None
) -> Iterator[LogLine]:
    """The lines of those processes, their dumps, and the system's lines that name them."""
    name = re.compile(rf"(?<![\w.]){re.escape(package)}(?![\w.])") if package else None
    dumps = _Dumps(pids)
    was_named = False
    for line in lines:
        if line.pid in pids:
            yield line
        elif line.tag == _DUMP_TAG:
            yield from dumps.take(line)
        elif _SYSTEM_TAGS.fullmatch(line.tag):
            # An ANR gives its reason on the next line, and then every app's load.
            is_reason = was_named and line.message.startswith("Reason: ")
            was_named = any(int(pid) in pids for pid in _PID.findall(line.message)) or bool(
                name and name.search(line.message)
            )
            if was_named or is_reason or dumps.is_ended_by(line):
                yield line


class _Dumps:
    """A dump says whose it is only after its heading. Several can be written at once."""

    def __init__(self, pids: Collection[int | None]) -> None:
        self._pids = pids
        # By the process that writes each.
        self._headings: dict[int, list[LogLine]] = {}
        self._is_ours: dict[int, bool] = {}
        self._last_is_ours = False

    def take(self, line: LogLine) -> list[LogLine]:
        writer = line.pid
        if line.message.startswith(_BANNER):
            self._headings[writer] = []
        if found := _DUMPED.match(line.message):
            self._is_ours[writer] = self._last_is_ours = int(found[1]) in self._pids
            heading = self._headings.pop(writer, [])
            return [*heading, line] if self._is_ours[writer] else []
        if writer in self._headings:
            self._headings[writer].append(line)
            return []
        return [line] if self._is_ours.get(writer) else []

    def is_ended_by(self, line: LogLine) -> bool:
        return self._last_is_ours and line.message.startswith("Tombstone written to: ")


def text_about(
    lines: Iterable[LogLine], pids: Collection[int | None], package: str | None = None
) -> str:
    """The last of them, as logcat printed them."""
    return "\n".join(deque((each.raw for each in lines_about(lines, pids, package)), SAVED_LINES))
