"""How a command that runs builds ends: with its report's answer, even after Ctrl-C."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from pytest_arthook.api.reports import Interrupted, Report
from pytest_arthook.cli.output import finish
from pytest_arthook.core.text import printable
from pytest_arthook.reports.terminal import Terminal
from pytest_arthook.results.judge import Answer, Grade
from pytest_arthook.results.record import NOTHING_RAN, Record


def run_to_end(
    work: Callable[[], Report], as_json: bool
) -> tuple[Report, Callable[[Mapping[str, Any], str], NoReturn]]:
    """The report, and what prints it as JSON or as text and exits."""
    try:
        report = work()
        errors = _errors(report)
    except Interrupted as interrupted:
        report, errors = Report(interrupted.records), ["interrupted"]

    def end(content: Mapping[str, Any], text: str) -> NoReturn:
        error = {"error": "\n".join(errors)} if errors else {}
        try:
            finish(report.answer, {**content, **error}, text, as_json=as_json)
        finally:
            for line in errors:
                print(printable(f"arthook: {line}"), file=sys.stderr)

    return report, end


def teller(shown: Sequence[Record], verbose: bool) -> Callable[[Record], str]:
    """What gives the text of each of these."""
    if verbose:
        return lambda record: record.text
    return Terminal(shown, "--verbose").text_of


def texts_of(records: Sequence[Record], verbose: bool) -> str:
    text_of = teller(records, verbose)
    return "\n\n".join(
        f"{each.subject.build} on {each.subject.device}: {text_of(each)}"
        if each.subject.build
        else text_of(each)
        for each in records
    )


def table_of(records: Sequence[Record], verbose: bool) -> list[str]:
    """Each failure, and then a row for each record."""
    # Trouble that stops every scenario is said once.
    red = {each.text: each for each in reversed(records) if each.grade.is_red}
    failed = list(reversed(red.values()))
    text_of = teller(failed, verbose)
    lines = [f"== {each.name} on {each.subject.device}\n{text_of(each)}\n" for each in failed]
    rows = [(each.name, each.subject.device, each.outcome) for each in records]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for each, row in zip(records, rows, strict=True):
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join([*cells, each.judgement.detail.partition("\n")[0][:200]]))
        lines += [f"  {note}" for note in each.result.notes if not each.grade.is_red]
    return lines


def _errors(report: Report) -> list[str]:
    troubles = [each.judgement.detail for each in report.records if each.grade is Grade.ERROR]
    if report.answer is Answer.NO_ANSWER and not any(x.grade.is_red for x in report.records):
        return list(report.problems) or [NOTHING_RAN]
    return list(dict.fromkeys([*troubles, *report.problems]))
