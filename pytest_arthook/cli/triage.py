"""`arthook triage`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.api.logs import STANDARD_INPUT, ExplainedCrash, triage
from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.core.text import printable
from pytest_arthook.crashes.stack import text_in_registers


@options.takes(keywords_of=triage)
def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Logs, tombstones or bugreport zips. Else standard input."
        ),
    ] = None,
    hooked: Annotated[
        bool,
        typer.Option(
            "--hooked", help="A hook framework was loaded, though the log may not show it."
        ),
    ] = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Find and explain the crashes in any Android log."""
    piped = [] if sys.stdin.isatty() else [STANDARD_INPUT]
    report = triage(*(files or piped), hooked=hooked, **given)
    for error in report.errors:
        print(printable(f"arthook: {error}"), file=sys.stderr)
    counts = report.buckets
    summary = "\n".join(f"{count} x {name}" for name, count in counts) or (
        "" if report.errors else "no crash found"
    )
    # The first of each bucket, or the first that could be explained.
    ranked = sorted(report.crashes, key=lambda each: each.diagnosis is None)
    shown = {each.signature: each for each in reversed(ranked)}
    content = {
        "crashes": list(map(_json, report.crashes)),
        "buckets": [{"signature": name, "count": count} for name, count in counts],
        "errors": report.errors,
    }
    text = "\n\n".join([*(shown[name].text for name, _ in counts), summary])
    finish(report.answer, content, text, as_json=as_json)


def _json(found: ExplainedCrash) -> dict[str, Any]:
    return {
        **found.crash.to_json(),
        "file": str(found.file),
        "signature": found.signature,
        "diagnosis": asdict(found.diagnosis) if found.diagnosis else None,
        "text_in_registers": text_in_registers(found.crash),
        "log_findings": [asdict(each) for each in found.log_findings],
        "text": found.text,
    }
