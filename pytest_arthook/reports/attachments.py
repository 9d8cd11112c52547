"""Saves the text, the tombstone and the log of each failure."""

import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_arthook.reports.brief import brief_text
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result

# With the rest of it and a file's own name, well inside any file system's limits.
FOLDER_NAME_LENGTH = 80
TEXT_FILE = "findings.txt"


def new_folder(subject: Subject, results_dir: Path) -> Path:
    """A name that no other result has, as an earlier run's report still names its own files."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", subject.test.rpartition("::")[2]).strip("-")
    unique = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
    return results_dir.absolute() / f"{readable[:FOLDER_NAME_LENGTH]}-{unique}"


def save_logs(result: Result, folder: Path) -> Iterator[Path]:
    endings = [*(finding.ending for finding in result.findings), *result.unanswered]
    for number, ending in enumerate(endings, start=1):
        for name, text in (("tombstone", ending.tombstone), ("logcat", ending.log)):
            if text:
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"{name}-{number}.txt"
                path.write_text(text, encoding="utf-8", errors="replace")
                yield path


def with_text_saved(record: Record, folder: Path) -> Record:
    """It is no attachment, as every report has the text itself."""
    is_cut = any(len(brief_text(each)) < len(each.splitlines()) for each in record.doubts)
    if not (record.result.findings or record.result.unanswered or is_cut):
        return record
    folder.mkdir(parents=True, exist_ok=True)
    (folder / TEXT_FILE).write_text(f"{record.text}\n", encoding="utf-8")
    return replace(record, text_file=folder / TEXT_FILE)


def attachment_lines(record: Record) -> str:
    """As Jenkins and GitLab read them. GitLab wants paths relative to the project."""
    near = (
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        for path in record.attachments
    )
    return "".join(f"[[ATTACHMENT|{path.as_posix()}]]\n" for path in near)
