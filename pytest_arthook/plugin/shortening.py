"""Shortens our failures in pytest's terminal alone. Its JUnit has been given the whole text."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from pytest_arthook.core.text import printable
from pytest_arthook.plugin.transport import attached
from pytest_arthook.reports.terminal import Terminal
from pytest_arthook.results.record import Record

# As for pytest's own long texts.
WHOLE_FROM_VERBOSITY = 2
_SAVED = re.compile(r"\A(\s*\nsaved: .*)*")
_ATTACHMENT = re.compile(r"(?m)^\[\[ATTACHMENT\|.*\]\]\n")


@dataclass(frozen=True)
class _Failure:
    """What pytest's terminal asks of a report's `longrepr`."""

    text: str

    def __str__(self) -> str:
        return self.text

    def toterminal(self, writer: Any) -> None:
        writer.line(self.text)

    @property
    def reprcrash(self) -> "_Failure":
        """For `--tb=line` and the short summary, which has all of a message under CI."""
        return _Failure(self.message)

    @property
    def message(self) -> str:
        return self.text.partition("\n")[0]


class Shortening:
    def __init__(self, results: Path) -> None:
        self._results = results

    # Outermost, so before pytest prints the failures.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: Any, config: pytest.Config
    ) -> Generator[None, object, object]:
        if config.get_verbosity() < WHOLE_FROM_VERBOSITY:
            stats = terminalreporter.stats
            # An expected failure is seldom printed, so a real one must not point to it.
            self._shorten([*stats.get("error", ()), *stats.get("failed", ())])
            self._shorten(stats.get("xfailed", ()))
        return (yield)

    def _shorten(self, reports: Iterable[pytest.TestReport]) -> None:
        ours = [(x, record) for x in reports if (record := self._record_of(x))]
        terminal = Terminal([record for _, record in ours], "-vv")
        for report, record in ours:
            short = terminal.text_of(record)
            if hasattr(report, "wasxfail"):
                report.wasxfail = _with_text(report.wasxfail, record, short)
            failure: Any = _Failure(_with_text(str(report.longrepr), record, short))
            report.longrepr = failure
            sections = ((name, _ATTACHMENT.sub("", text)) for name, text in report.sections)
            report.sections = [(name, text) for name, text in sections if text]

    def _record_of(self, report: pytest.TestReport) -> Record | None:
        """If the report tells of its findings or doubts, and not of the test's own body."""
        record = attached(report, self._results)
        if record is None or not (record.result.findings or record.result.doubts):
            return None
        said = getattr(report, "wasxfail", None) or str(report.longrepr)
        return record if printable(record.explanation).strip() in said else None


def _with_text(said: str, record: Record, text: str) -> str:
    before, whole, after = said.partition(printable(record.explanation).strip())
    return before + text + _SAVED.sub("", after) if whole else said
