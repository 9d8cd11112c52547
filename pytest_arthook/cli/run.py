"""`arthook run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.api.commands import run_main
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, texts_of
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import record_json


@options.takes(Group.DEVICE, Group.BUILD, Group.STRESS, keywords_of=run_main)
def command(
    build: options.BuildSource,
    source: Annotated[Path, typer.Argument(metavar="MAIN.java", show_default=False)],
    arguments: Annotated[list[str] | None, typer.Argument(show_default=False)] = None,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Run your own main against a build."""
    report, finish = run_to_end(lambda: run_main(build, source, arguments, **given), as_json)
    printed = "".join(record.result.output or "" for record in report.records)
    finish(
        {"results": list(map(record_json, report.records))},
        printed + texts_of(report.records, verbose),
    )
