"""Carries a record on pytest's report, which xdist's workers send as plain data."""

import base64
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_arthook.reports.attachments import with_text_saved
from pytest_arthook.results.record import Record


def attach(record: Record, report: pytest.TestReport, *, with_files: bool = False) -> None:
    """A worker on another host sends its saved files too, as no one will look on its disk."""
    files = [each.read_bytes() for each in record.attachments] if with_files else None
    vars(report)["arthook"] = base64.b64encode(pickle.dumps((record, files))).decode()


def attached(report: pytest.TestReport, results_dir: Path | None) -> Record | None:
    """It comes from this run's own workers, which can have the controller run any code anyway.

    Files that came with it are saved in `results_dir`, if there is one.
    """
    if not (packed := getattr(report, "arthook", None)):
        return None
    sent: tuple[Record, list[bytes] | None] = pickle.loads(base64.b64decode(packed))
    record, files = sent
    if files is None or results_dir is None:
        return record
    here = [results_dir.joinpath(*each.parts[-2:]) for each in record.attachments]
    try:
        for path, content in zip(here, files, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        moved = replace(record, attachments=tuple(here))
        there = record.text_file
        return with_text_saved(moved, results_dir / there.parent.name) if there else moved
    except OSError as error:
        record.result.notes.append(f"the worker's files could not be saved: {error}")
        return record
