"""Every result of a run, as one JSON document."""

import json
import re
from collections.abc import Sequence

from pytest_arthook.reports.documents import run_json
from pytest_arthook.results.record import Record

TITLE = "JSON report"
HEAD = re.compile(rb'\A\s*\{\s*"version": *\d+,\s*"(finished|results|scenarios|error)":')


def render(records: Sequence[Record]) -> str:
    return json.dumps(run_json(records), indent=1)
