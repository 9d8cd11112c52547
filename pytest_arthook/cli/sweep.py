"""`arthook sweep`."""

from typing import Any

from pytest_arthook.api.commands import sweep
from pytest_arthook.cli import options
from pytest_arthook.cli.ending import run_to_end, teller
from pytest_arthook.reports.documents import record_json, sweep_json
from pytest_arthook.results.record import Record


@options.takes(*options.ALL_BUT_GENERATING, keywords_of=sweep)
def command(
    build: options.BuildSource,
    verbose: options.Verbose = False,
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Find every place in a build where a GC, or another rival, does harm."""
    report, finish = run_to_end(lambda: sweep(build, **given), as_json)
    records = report.records
    content = {
        "sites_reached": max(record.result.sites_reached for record in records),
        **{
            name: [
                {**each, "device": record.subject.device}
                for record in records
                for each in sweep_json(record.result)[name]
            ]
            for name in ("windows", "allocations")
        },
        "processes": sum(record.result.processes for record in records),
        "results": list(map(record_json, records)),
    }
    text_of = teller(records, verbose)
    finish(content, "\n\n".join([*(_text(x, text_of(x)) for x in records), *report.known]))


def _text(record: Record, text: str) -> str:
    result, subject, lines = record.result, record.subject, [text, ""]
    if result.path is None:
        return text
    for each in result.allocations:
        site = each.site
        variable = f" {site.variable}" if site.variable else ""
        place = f"{site.class_name}.{site.method}" + (f", line {site.line}" if site.line else "")
        lines.append(
            f"a call of the {each.victim} victim allocates "
            f"{each.count} x {site.target}{variable} in {place}"
        )
    lines.append(
        f"{subject.build} on {subject.device}: {record.outcome}; sites reached: "
        f"{result.sites_reached}, windows: {len(result.windows)}, processes: {result.processes}"
    )
    return "\n".join([*lines, *(f"  {each}: {each.ending.signature}" for each in result.windows)])
