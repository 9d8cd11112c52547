"""`arthook bisect`."""

from typing import Annotated, Any

import typer

from pytest_arthook.api.reports import Interrupted
from pytest_arthook.api.series import BisectReport, bisect, unfinished_bisect
from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.core.options import Group
from pytest_arthook.reports.documents import record_json


@options.takes(*Group, keywords_of=bisect)
def command(
    builds: Annotated[
        list[str],
        typer.Argument(
            metavar="BUILD...",
            help="From oldest to newest. GROUP:ARTIFACT:FIRST..LAST stands for those versions.",
        ),
    ],
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Find the first of several builds whose findings differ from the oldest's."""
    try:
        report, is_interrupted = bisect(builds, **given), False
    except Interrupted as interrupted:
        report, is_interrupted = unfinished_bisect(interrupted.records), True
    names = ("changed_in", "last_alike", "suspects", "unanswered", "appeared", "vanished")
    content = {name: getattr(report, name) for name in names}
    content["builds"] = [
        {"name": name, "results": list(map(record_json, each))}
        for name, each in report.builds.items()
    ]
    if report.problems:
        content["error"] = "\n".join(report.problems)
    lines = _checked(report) if is_interrupted else _lines(report)
    finish(report.answer, content, "\n".join([*lines, *report.problems]), as_json=as_json)


def _checked(report: BisectReport) -> list[str]:
    return [f"{x.title}: {x.outcome}" for records in report.builds.values() for x in records]


def _lines(report: BisectReport) -> list[str]:
    lines = [
        f"stepped round {name}, which gave no answer: "
        + next(
            (x.judgement.detail for x in report.builds[name] if x.grade.is_red), "all was skipped"
        )
        for name in report.unanswered
    ]
    lines += (f"appeared: {each}" for each in report.appeared)
    lines += (f"vanished: {each}" for each in report.vanished)
    others = ", ".join(report.suspects)
    if report.last_alike is None:
        lines.append("the oldest build gave no answer, so there is nothing to compare with")
    elif report.changed_in is None:
        lines.append(
            f"no change up to {report.last_alike}" + (f"; unknown: {others}" if others else "")
        )
    else:
        lines.append(
            f"changed in {report.changed_in}" + (f", or before it in {others}" if others else "")
        )
    return lines
