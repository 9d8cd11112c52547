"""One result as plain data, which crosses from xdist's workers and feeds every report."""

import re
from pathlib import Path
from typing import Any

from pytest_arthook.builds.build import Build
from pytest_arthook.core.cache import digest
from pytest_arthook.devices.device import Device
from pytest_arthook.stress.result import Result

Record = dict[str, Any]

FORMAT_VERSION = 1
DEFAULT_RESULTS_DIR = "arthook-results"
# With the digest and a file's own name, well inside any file system's limits.
FOLDER_NAME_LENGTH = 80


def make_record(
    test: str,
    device: Device,
    build: Build | None,
    result: Result,
    results_dir: Path,
    duration_s: float,
) -> Record:
    """Also saves each finding's tombstone and log, and lists them as `attachments`."""
    info = device.info
    folder = results_folder(results_dir, test, device.name, build.id if build else "")
    try:
        attachments = [str(path) for path in _save_evidence(folder, result)]
    except OSError as error:
        attachments = []
        result.notes.append(f"the tombstone and log could not be saved: {error}")
    return {
        **result.to_json(),
        "test": test,
        "device": device.name,
        "serial": info.serial,
        "model": info.model,
        "api": info.api,
        "art_version": info.art_version,
        "build": build.id if build else None,
        "build_hash": build.digest if build else None,
        "duration_s": round(duration_s, 3),
        "text": "\n".join([result.explain(), *(f"saved: {path}" for path in attachments)]),
        "attachments": attachments,
    }


def results_folder(results_dir: Path, test: str, *more: str) -> Path:
    """A folder of the test's own, whatever its name holds."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", test.rpartition("::")[2]).strip("-")
    return results_dir.absolute() / f"{readable[:FOLDER_NAME_LENGTH]}-{digest(test, *more)[:8]}"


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
