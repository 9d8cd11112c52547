"""One HTML page that needs no other file and runs no script."""

from collections.abc import Sequence

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.reports.documents import record_json
from pytest_arthook.reports.summary import buckets, matrix, names_by_art
from pytest_arthook.reports.templates import PAGE_HEAD, fill
from pytest_arthook.results.interleaving import rows_of, side_by_side
from pytest_arthook.results.record import Record

TITLE = "HTML report"
HEAD = PAGE_HEAD


def render(records: Sequence[Record]) -> str:
    devices, rows = matrix(records)
    return fill(
        "page.html.j2",
        records=list(map(record_json, records)),
        devices=devices,
        rows=rows,
        forecast=names_by_art(records),
        demangle=demangle,
        buckets=buckets(records, by_cause=True),
        side_by_side=side_by_side,
        rows_of=rows_of,
    )
