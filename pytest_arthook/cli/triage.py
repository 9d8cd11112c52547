"""`arthook triage`."""

import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.output import FINDING, GOOD, NO_ANSWER, finish
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.hooks import Hooks
from pytest_arthook.core.text import printable
from pytest_arthook.crashes.diagnosis import Diagnosis, Knowledge, LogFinding
from pytest_arthook.crashes.files import read_crashes
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import format_crash, signature, text_in_registers
from pytest_arthook.crashes.symbols import Symbols

STANDARD_INPUT = Path("-")


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Logs, tombstones or bugreport zips. Else standard input."
        ),
    ] = None,
    symbols: options.SymbolDirs = None,
    plugins: options.Plugins = None,
    as_json: options.AsJson = False,
) -> None:
    """Find and explain the crashes in any Android log."""
    if not files and sys.stdin.isatty():
        raise UsageError("give a file, or pipe a log in")
    hooks = Hooks()
    hooks.register_users(plugins or (), Path.cwd())
    knowledge, resolver = Knowledge.load(hooks.signature_files()), Symbols(symbols or ())
    entries: list[dict[str, Any]] = []
    errors = []
    for path in files or [STANDARD_INPUT]:
        try:
            entries += [_entry(resolver.resolve(crash), path, knowledge) for crash in _read(path)]
        except UsageError as error:
            errors.append(str(error))
            print(printable(f"arthook: {error}"), file=sys.stderr)
    counts = Counter(entry["signature"] for entry in entries).most_common()
    buckets = [{"signature": name, "count": count} for name, count in counts]
    summary = "\n".join(f"{count} x {name}" for name, count in counts) or (
        "" if errors else "no crash found"
    )
    # The first of each bucket, or the first that could be explained.
    ranked = sorted(entries, key=lambda entry: entry["diagnosis"] is None)
    shown = {entry["signature"]: entry["text"] for entry in reversed(ranked)}
    text = "\n\n".join([*(shown[name] for name, _ in counts), summary])
    status = NO_ANSWER if errors else FINDING if entries else GOOD
    finish(
        status, {"crashes": entries, "buckets": buckets, "errors": errors}, text, as_json=as_json
    )


def _read(path: Path) -> list[Crash]:
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.expanduser().open("rb") as file:
            if file.seekable():
                return read_crashes(file, name)
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                return read_crashes(copy, name)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from error


def _entry(crash: Crash, path: Path, knowledge: Knowledge) -> dict[str, Any]:
    diagnosis = knowledge.diagnose(crash)
    findings = list(knowledge.log_findings(crash.log))
    reasons: list[Diagnosis | LogFinding] = [diagnosis, *findings] if diagnosis else [*findings]
    explained = [line for each in reasons for line in each.lines()]
    return {
        **crash.to_json(),
        "file": str(path),
        "signature": signature(crash),
        "diagnosis": asdict(diagnosis) if diagnosis else None,
        "text_in_registers": text_in_registers(crash),
        "log_findings": [asdict(each) for each in findings],
        "text": "\n".join([f"{path}: {format_crash(crash)}", *explained]),
    }
