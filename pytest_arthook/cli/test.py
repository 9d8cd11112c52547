"""`arthook test`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.api.users_tests import run_tests
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, table_of
from pytest_arthook.reports.documents import record_json
from pytest_arthook.results.record import Record


@options.takes(*options.ALL_BUT_GENERATING, keywords_of=run_tests)
def command(
    build: options.BuildSource,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Source files, folders or jars.", show_default=False
        ),
    ],
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Run your own JUnit 4 tests against a build, plain and then against a rival."""
    report, finish = run_to_end(lambda: run_tests(build, paths, **given), as_json)
    content = {"results": list(map(record_json, report.records)), "known": report.known}
    finish(
        content,
        "\n".join([*table_of(report.records, verbose), *report.known, _totals(report.records)]),
    )


def _totals(records: Sequence[Record]) -> str:
    counts = Counter(each.grade.status for each in records)
    return ", ".join(f"{count} {status}" for status, count in counts.items())
