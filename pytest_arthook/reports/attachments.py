"""Saves the tombstone and the log of each failure."""

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_arthook.core.cache import digest
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result

# With the digest and a file's own name, well inside any file system's limits.
FOLDER_NAME_LENGTH = 80


def folder_of(subject: Subject, results_dir: Path) -> Path:
    """Its own, whatever its name holds."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", subject.test.rpartition("::")[2]).strip("-")
    unique = digest(subject.test, subject.device, subject.build or "")[:8]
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


def attachment_lines(record: Record) -> str:
    """As Jenkins and GitLab read them. GitLab wants paths relative to the project."""
    near = (
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        for path in record.attachments
    )
    return "".join(f"[[ATTACHMENT|{path.as_posix()}]]\n" for path in near)
