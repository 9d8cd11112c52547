"""`arthook compare`."""

from itertools import pairwise
from typing import Annotated, Any

import typer

from pytest_arthook.api.commands import compare
from pytest_arthook.api.reports import CompareReport
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, texts_of
from pytest_arthook.comparison.pair import DEFAULT_RUNS
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import comparison_json, result_json, ruling_json


@options.takes(*Group, keywords_of=compare)
def command(
    repro: Annotated[str, typer.Argument(help="The build with the fault.", show_default=False)],
    fixed: Annotated[
        str, typer.Argument(help="The build that should be rid of it.", show_default=False)
    ],
    window: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Judge only the windows that reach into this method."),
    ] = None,
    runs: Annotated[
        int, typer.Option(min=1, max=1000, help="Runs of the hammer, where no probe finds a fault.")
    ] = DEFAULT_RUNS,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Give two builds the same provocation, and say whether the second is a fix."""
    ended, finish = run_to_end(
        lambda: compare(repro, fixed, window=window, runs=runs, **given), as_json
    )
    report = CompareReport(ended.records, problems=ended.problems)
    pairs = report.comparisons
    content = {
        "verdict": report.verdict.value,
        "windows": [
            {**ruling_json(each), "device": device, "scenario": scenario}
            for (device, scenario), pair in pairs.items()
            for each in pair.rulings
        ],
        "warnings": list(dict.fromkeys(each for pair in pairs.values() for each in pair.warnings)),
        "devices": [
            {
                "device": after.subject.device,
                "scenario": after.name,
                **comparison_json(after.result.comparison),
            }
            | {"repro": result_json(before.result), "fixed": result_json(after.result)}
            for before, after in pairwise(report.records)
            if after.result.comparison
        ],
    }
    finish(content, f"{texts_of(report.records, verbose)}\n\nverdict: {report.verdict}")
