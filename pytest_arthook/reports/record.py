"""One result as plain data, which crosses from xdist's workers and feeds every report."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_arthook.core.cache import digest
from pytest_arthook.core.text import printable
from pytest_arthook.devices.info import DeviceInfo
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.result import Result

Record = dict[str, Any]

FORMAT_VERSION = 1
DEFAULT_RESULTS_DIR = Path("arthook-results")
# With the digest and a file's own name, well inside any file system's limits.
FOLDER_NAME_LENGTH = 80
# What a CI system makes of an outcome. Any other is a failure.
_STATUSES = {Outcome.PASSED: "passed", Outcome.SKIPPED: "skipped", Outcome.DEVICE_LOST: "error"}


@dataclass(frozen=True)
class Subject:
    """What a result is about."""

    test: str
    device: str
    info: DeviceInfo | None = None
    build: str | None = None
    build_hash: str | None = None

    def folder(self, results_dir: Path) -> Path:
        """Its own, whatever its name holds."""
        readable = re.sub(r"[^A-Za-z0-9_-]+", "-", self.test.rpartition("::")[2]).strip("-")
        unique = digest(self.test, self.device, self.build or "")[:8]
        return results_dir.absolute() / f"{readable[:FOLDER_NAME_LENGTH]}-{unique}"


def make_record(subject: Subject, result: Result, results_dir: Path, duration_s: float) -> Record:
    """Also saves each finding's tombstone and log, and lists them as `attachments`."""
    try:
        saved = [*_save_evidence(subject.folder(results_dir), result), *result.files]
    except OSError as error:
        saved = []
        result.notes.append(f"the tombstone and log could not be saved: {error}")
    return {
        **result.to_json(),
        "status": _STATUSES.get(result.outcome, "failed"),
        "test": subject.test,
        "device": subject.device,
        **{
            name: getattr(subject.info, name, None)
            for name in ("serial", "model", "api", "art_version")
        },
        "build": subject.build,
        "build_hash": subject.build_hash,
        "duration_s": round(duration_s, 3),
        "text": printable("\n".join([result.explain(), *(f"saved: {path}" for path in saved)])),
        "attachments": [str(path) for path in saved],
    }


def properties(record: Record) -> dict[str, str]:
    """For JUnit."""
    names = ("device", "model", "api", "art_version", "collector", "build", "build_hash", "outcome")
    values = {name: record[name] for name in names}
    values["evidence"] = ", ".join(f"{name}={value}" for name, value in record["evidence"].items())
    for finding in record["findings"][:1]:
        values.update(signature=finding["signature"], diagnosis=finding["diagnosis"])
    return {name: printable(str(value)) for name, value in values.items() if value}


def attachment_lines(record: Record) -> str:
    """As Jenkins and GitLab read them. GitLab wants paths relative to the project."""
    paths = (Path(each) for each in record["attachments"])
    near = (
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in paths
    )
    return "".join(f"[[ATTACHMENT|{path.as_posix()}]]\n" for path in near)


def _save_evidence(folder: Path, result: Result) -> list[Path]:
    saved = []
    for number, finding in enumerate(result.findings, start=1):
        ending = finding.ending
        for name, text in (("tombstone", ending.tombstone), ("logcat", ending.log)):
            if text:
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"{name}-{number}.txt"
                path.write_text(text, encoding="utf-8", errors="replace")
                saved.append(path)
    return saved
