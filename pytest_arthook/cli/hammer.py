"""`arthook hammer`."""

from typing import Annotated, Any

import typer

from pytest_arthook.api.commands import hammer
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, texts_of
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import record_json
from pytest_arthook.scenarios.hammer import Load


@options.takes(Group.DEVICE, Group.BUILD, Group.STRESS, keywords_of=hammer)
def command(
    build: options.BuildSource,
    victim: Annotated[str, typer.Option(metavar="NAME", help="The victim to call.")] = Load.victim,
    collect: Annotated[
        bool, typer.Option("--hammer/--no-hammer", help="Whether a thread collects meanwhile.")
    ] = True,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Call through the shipped build while another thread collects. Surviving proves little."""
    report, finish = run_to_end(
        lambda: hammer(build, victim=victim, collect=collect, **given), as_json
    )
    finish({"results": list(map(record_json, report.records))}, texts_of(report.records, verbose))
