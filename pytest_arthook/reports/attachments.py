"""Saves the tombstone and the log of each failure."""

import re
import secrets
import time
from collections.abc import Iterator
from pathlib import Path

from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result

# With the rest of it and a file's own name, well inside any file system's limits.
FOLDER_NAME_LENGTH = 80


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


def attachment_lines(record: Record) -> str:
    """As Jenkins and GitLab read them. GitLab wants paths relative to the project."""
    near = (
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        for path in record.attachments
    )
    return "".join(f"[[ATTACHMENT|{path.as_posix()}]]\n" for path in near)
