"""`arthook check`."""

from typing import Any

from pytest_arthook.api.commands import check
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, table_of
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import record_json


@options.takes(*Group, keywords_of=check)
def command(
    build: options.BuildSource,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Run the conformance suite on a build."""
    report, finish = run_to_end(lambda: check(build, **given), as_json)
    content = {"scenarios": list(map(record_json, report.records)), "known": report.known}
    finish(content, "\n".join([*table_of(report.records, verbose), *report.known]))
