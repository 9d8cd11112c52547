"""A JUnit report with one suite for each device."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import junit_xml

from pytest_arthook.core.text import printable
from pytest_arthook.reports.attachments import attachment_lines
from pytest_arthook.reports.properties import properties
from pytest_arthook.results.record import Record

TITLE = "JUnit report"
HEAD = re.compile(rb"\A(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<testsuites?\b")
_OF_THE_DEVICE = ("device", "model", "api", "art_version", "collector")


def render(records: Sequence[Record]) -> str:
    def device(record: Record) -> str:
        return printable(record.subject.device)

    suites = [
        _suite(name, list(group)) for name, group in groupby(sorted(records, key=device), device)
    ]
    return str(junit_xml.to_xml_report_string(suites, encoding="utf-8"))


def _suite(device: str, records: list[Record]) -> Any:
    known = {name: value for record in records for name, value in properties(record).items()}
    shared = {name: known[name] for name in _OF_THE_DEVICE if name in known}
    return junit_xml.TestSuite(device, [_case(record) for record in records], properties=shared)


def _case(record: Record) -> Any:
    file, _, name = printable(record.subject.test).rpartition("::")
    # junit-xml has properties on suites alone.
    facts = "".join(f"{key}: {value}\n" for key, value in properties(record).items())
    output = printable(attachment_lines(record)) + facts
    group = "arthook" if record.is_built_in else file
    case = junit_xml.TestCase(name, group, round(record.duration_s, 3), stdout=output)
    # Never empty: junit-xml writes a failure with no text as a pass.
    lead = next((each.title for each in record.result.findings), record.judgement.detail)
    said = printable(f"{record.outcome}: {lead}"), printable(record.text)
    if record.grade.status == "failed":
        case.add_failure_info(*said, record.outcome)
    elif record.grade.status == "error":
        case.add_error_info(*said, record.outcome)
    elif record.grade.status != "passed":
        case.add_skipped_info(*said)
    return case
