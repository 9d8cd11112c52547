"""Writes the reports that were asked for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.record import FORMAT_VERSION, Record
from pytest_arthook.reports.summary import buckets


@dataclass(frozen=True)
class ReportFiles:
    json: Path | None = None
    junit: Path | None = None
    html: Path | None = None

    def check(self) -> None:
        """Before the run, so that a mistyped path does not cost its results."""
        for path in filter(None, (self.json, self.junit, self.html)):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UsageError(f"cannot write {path}: {error.strerror}") from error
            if path.is_dir():
                raise UsageError(f"cannot write {path}: it is a folder")

    def write(self, records: Sequence[Record]) -> None:
        """Each library is imported only for its own report."""
        if self.json:
            found = [bucket.to_json() for bucket in buckets(records)]
            content = {"version": FORMAT_VERSION, "results": records, "buckets": found}
            _write(self.json, json.dumps(content, indent=1))
        if self.junit:
            from pytest_arthook.reports.junit import junit_report

            _write(self.junit, junit_report(records))
        if self.html:
            from pytest_arthook.reports.page import html_report

            _write(self.html, html_report(records))


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
