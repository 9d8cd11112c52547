"""What one process logged, in a fixed amount of memory however much that was."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from pytest_arthook.crashes.diagnosis import DiagnosisRules, LogFinding
from pytest_arthook.devices.logcat import LogLine

# A framework says what it could not find as it starts, and the runtime says why as it dies.
KEPT_AT_EACH_END = 1000
SHOWN_WARNINGS = 10
_COLLECTOR = re.compile(r"Explicit (.+?) GC freed")
# A process logs one of these for every GC.
_CHATTER = re.compile(r"GC freed|Skipping GC|WaitForGcToComplete|GC moved|Starting a blocking GC")
_RUNTIME_TAGS = re.compile(r"art|dalvikvm\d*|app_process\d*|zygote\d*|nativeloader|System|libc")
# As in PlainListener.java.
_CASE_BEGINS = re.compile(r"case (\d+) begins")


def lines_of_case(lines: Iterable[LogLine], number: int) -> Iterator[LogLine]:
    """Without those of a user's other tests, which must not explain this one's failure."""
    is_wanted = True
    for line in lines:
        if line.tag == "arthook" and (found := _CASE_BEGINS.fullmatch(line.message)):
            is_wanted = int(found[1]) == number
        elif is_wanted:
            yield line


class ProcessLog:
    def __init__(self, lines: Iterable[LogLine], rules: DiagnosisRules) -> None:
        self.collector: str | None = None
        self._first: dict[str, None] = {}
        self._last: deque[str] = deque(maxlen=KEPT_AT_EACH_END)
        self._warnings: dict[str, None] = {}
        # These are looked for in every line.
        messages = (line.message for line in lines if self._take(line))
        self.findings: tuple[LogFinding, ...] = tuple(rules.log_findings(messages))

    @property
    def messages(self) -> list[str]:
        """The first and the last, each once."""
        return list(dict.fromkeys([*self._first, *self._last]))

    @property
    def warnings(self) -> tuple[str, ...]:
        """The first that are not the runtime's."""
        return tuple(self._warnings)

    def _take(self, line: LogLine) -> bool:
        if _CHATTER.search(line.message):
            if self.collector is None and (found := _COLLECTOR.search(line.message)):
                self.collector = found[1]
            return False
        if len(self._first) < KEPT_AT_EACH_END:
            self._first[line.message] = None
        else:
            self._last.append(line.message)
        is_warning = line.level in "WE" and not _RUNTIME_TAGS.fullmatch(line.tag)
        if is_warning and len(self._warnings) < SHOWN_WARNINGS:
            self._warnings[f"{line.tag}: {line.message}"] = None
        return True
