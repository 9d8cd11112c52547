"""A device's log from some moment on. The log itself is never cleared."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceTimeout
from pytest_arthook.devices.log_stream import LogStream

DEFAULT_WAIT_S = 10.0
SAVED_LINES = 20_000

_THREADTIME = re.compile(r"(\S+ \S+) +(\d+) +(\d+) ([VDIWEFA]) (.*?) *:(?: (.*))?$")


@dataclass(frozen=True)
class LogLine:
    time: str
    pid: int
    tid: int
    level: str
    tag: str
    message: str
    raw: str

    def __str__(self) -> str:
        return self.raw

    def __contains__(self, text: str) -> bool:
        return text in self.raw


class Logcat:
    def __init__(self, stream: LogStream) -> None:
        self._stream = stream
        self._start = stream.size
        # By the device's clock, as logcat prints it.
        self.began_at = stream.last_mark_time

    def __iter__(self) -> Iterator[LogLine]:
        """The lines that have arrived. `lines` and `find` first wait for those on their way."""
        return parse_lines(self._stream.lines(self._start, self._stream.size))

    @property
    def lines(self) -> list[LogLine]:
        self.sync()
        return list(self)

    @property
    def lost(self) -> str | None:
        """Why lines are missing, if any are."""
        return next((why for at, why in self._stream.gaps.copy() if at >= self._start), None)

    def find(
        self, text: str | re.Pattern[str], *, tag: str | None = None, pid: int | None = None
    ) -> LogLine | None:
        """The first line whose message holds the text or matches the compiled pattern."""
        self.sync()
        return _first(self, text, tag, pid)

    def wait_for(
        self,
        text: str | re.Pattern[str],
        timeout: float = DEFAULT_WAIT_S,
        *,
        tag: str | None = None,
        pid: int | None = None,
    ) -> LogLine:
        deadline, start = clock.now() + timeout, self._start
        while True:
            end = self._stream.size
            if found := _first(parse_lines(self._stream.lines(start, end)), text, tag, pid):
                return found
            if (left_s := deadline - clock.now()) <= 0:
                lost = f" (lines were lost: {self.lost})" if self.lost else ""
                problem = f"{text!r} was not logged within {timeout:g} s{lost}"
                raise DeviceTimeout(self._stream.device.name, problem)
            self._stream.wait_past(end, left_s)
            start = end

    def sync(self) -> None:
        self._stream.sync()

    def resume(self) -> None:
        """Starts logcat again if it has ended."""
        if not self._stream.is_running:
            self.sync()

    def wait_for_more(self, timeout_s: float) -> None:
        self._stream.wait_past(self._stream.size, timeout_s)

    def since_now(self) -> "Logcat":
        return Logcat(self._stream)

    def text(self) -> str:
        """The last lines of every process. What is to be saved goes through `own_lines`."""
        return "\n".join(deque(self._stream.lines(self._start, self._stream.size), SAVED_LINES))


def parse_lines(raw_lines: Iterable[str]) -> Iterator[LogLine]:
    for raw in raw_lines:
        if found := _THREADTIME.match(raw):
            when, pid, tid, level, tag, message = found.groups("")
            yield LogLine(when, int(pid), int(tid), level, tag, message, raw)


def _first(
    lines: Iterable[LogLine], text: str | re.Pattern[str], tag: str | None, pid: int | None
) -> LogLine | None:
    pattern = re.compile(re.escape(text)) if isinstance(text, str) else text
    wanted = (each for each in lines if tag in (None, each.tag) and pid in (None, each.pid))
    return next((each for each in wanted if pattern.search(each.message)), None)
