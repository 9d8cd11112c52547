"""`arthook check`."""

from collections.abc import Sequence
from typing import Any

from pytest_arthook.api.commands import check
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import record_json
from pytest_arthook.results.record import Record


@options.takes(*Group, keywords_of=check)
def command(
    build: options.BuildSource,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Run the conformance suite on a build."""
    report, finish = run_to_end(lambda: check(build, **given), as_json)
    content = {"scenarios": list(map(record_json, report.records)), "known": report.known}
    finish(content, "\n".join([*_lines(report.records), *report.known]))


def _lines(records: Sequence[Record]) -> list[str]:
    # Trouble that stops every scenario is said once.
    failed = {each.text: each for each in reversed(records) if each.grade.is_red}
    lines = [f"== {x.name} on {x.subject.device}\n{text}\n" for text, x in reversed(failed.items())]
    rows = [(each.name, each.subject.device, each.outcome) for each in records]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for each, row in zip(records, rows, strict=True):
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join([*cells, each.judgement.detail[:200]]))
        lines += [f"  {note}" for note in each.result.notes if not each.grade.is_red]
    return lines
