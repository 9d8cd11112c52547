"""Writes the reports that were asked for. None can be left looking greener than its run."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.documents import run_json
from pytest_arthook.results.record import Record, unfinished_record

_Report = tuple[Path, Callable[[Sequence[Record]], str]]


@dataclass(frozen=True)
class ReportFiles:
    json: Path | None = None
    junit: Path | None = None
    html: Path | None = None

    def begin(self) -> None:
        """Replaces the last run's, in case this one is killed, and finds a bad path at once."""
        # Not a pipe or a terminal, whose reader would get two reports.
        files = [each for each in self._reports() if not _is_stream(each[0])]
        if problems := _write(files, [unfinished_record("it is still running, or it was killed")]):
            raise UsageError("\n".join(problems))

    def write(self, records: Sequence[Record]) -> list[str]:
        """What could not be written. The others are written all the same."""
        return _write(self._reports(), records)

    def _reports(self) -> list[_Report]:
        every = ((self.json, _json), (self.junit, _junit), (self.html, _html))
        return [(path, render) for path, render in every if path]


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device() or path.parent == Path("/dev")


def _write(reports: Iterable[_Report], records: Sequence[Record]) -> list[str]:
    problems = []
    for path, render in reports:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(records), encoding="utf-8")
        except OSError as error:
            problems.append(f"cannot write {path}: {error.strerror}")
    return problems


def _json(records: Sequence[Record]) -> str:
    return json.dumps(run_json(records), indent=1)


# Each library is imported only for its own report.
def _junit(records: Sequence[Record]) -> str:
    from pytest_arthook.reports.junit import junit_report

    return junit_report(records)


def _html(records: Sequence[Record]) -> str:
    from pytest_arthook.reports.page import html_report

    return html_report(records)
