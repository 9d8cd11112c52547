"""`arthook symbols`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer

from pytest_arthook.api.forecasts import symbols
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, texts_of
from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.reports.documents import arts_json
from pytest_arthook.reports.summary import names_by_art
from pytest_arthook.results.record import Record

MAX_TITLE_CHARACTERS = 24
_ART_HELP = "A libart.so, an .apex or .capex, a zip with one, or the text of nm. Repeatable."


@options.takes(*options.ALL_BUT_GENERATING)
def command(
    build: options.BuildSource,
    arts: Annotated[list[str] | None, typer.Option("--art", metavar="FILE", help=_ART_HELP)] = None,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Say from an ART's names whether a build will work on it. The default is each device's ART."""
    report, finish = run_to_end(lambda: symbols(build, arts=arts, **given), as_json)
    text = "\n".join([*_table(report.records), texts_of(report.records, verbose)])
    finish({"arts": arts_json(report.records)}, text)


def _table(records: Sequence[Record]) -> Iterator[str]:
    """The name comes last, as it can be longer than a line."""
    arts, rows = names_by_art(records)
    if not rows:
        return
    if max(map(len, arts)) > MAX_TITLE_CHARACTERS:
        yield from (f"ART {number}: {each}" for number, each in enumerate(arts, 1))
        arts = [f"ART {number}" for number, _ in enumerate(arts, 1)]
    states = [[each.state if each else "" for each in cells] for cells in rows.values()]
    widths = [max(map(len, column)) for column in zip(arts, *states, strict=True)]

    def line(cells: Sequence[str], last: str) -> str:
        return "  ".join([*map(str.ljust, cells, widths), last])

    yield line(arts, "name")
    for (name, cells), row in zip(rows.items(), states, strict=True):
        yield line(row, demangle(name))
        for nearest in dict.fromkeys(each.nearest for each in cells if each and each.nearest):
            yield line([""] * len(arts), f"  nearest: {demangle(nearest)}")
    yield ""
