"""One HTML page that needs no other file and runs no script."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from pytest_arthook.core.text import printable
from pytest_arthook.reports.documents import record_json
from pytest_arthook.reports.summary import buckets, matrix
from pytest_arthook.results.interleaving import rows_of, side_by_side
from pytest_arthook.results.record import Record


def html_report(records: Sequence[Record]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    devices, rows = matrix(records)
    page = templates.get_template("page.html.j2").render(
        records=list(map(record_json, records)),
        devices=devices,
        rows=rows,
        buckets=buckets(records, by_cause=True),
        side_by_side=side_by_side,
        rows_of=rows_of,
    )
    return printable(page)
