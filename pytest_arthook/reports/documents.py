"""Typed results as JSON. Later releases only add keys."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from pytest_arthook.builds.site import Site
from pytest_arthook.reports.summary import buckets
from pytest_arthook.results.art_names import SYMBOLS
from pytest_arthook.results.excerpts import Excerpt
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.interleaving import rows_of
from pytest_arthook.results.judge import judge_alone
from pytest_arthook.results.pauses import PauseResult
from pytest_arthook.results.places import describe
from pytest_arthook.results.record import UNFINISHED, Record
from pytest_arthook.results.result import Result
from pytest_arthook.results.verdicts import Comparison, Ruling
from pytest_arthook.results.windows import Window

Json = dict[str, Any]

FORMAT_VERSION = 1
_OF_THE_DEVICE = ("serial", "model", "api", "art_version")


def run_json(records: Sequence[Record]) -> Json:
    found = [
        {"signature": each.signature, "count": each.count}
        | {f"{name}s": each.where(name) for name in ("test", "device", "build")}
        for each in buckets(records)
    ]
    return {
        "version": FORMAT_VERSION,
        "finished": all(record.name != UNFINISHED for record in records),
        "results": list(map(record_json, records)),
        "buckets": found,
        **({"arts": arts} if (arts := arts_json(records)) else {}),
    }


def arts_json(records: Sequence[Record]) -> list[Json]:
    return [
        {**record_json(each), "art": each.subject.device}
        | {
            "symbols": [
                {**asdict(x), "demangled": x.demangled} for x in each.result.art_names or ()
            ]
        }
        for each in records
        if each.name == SYMBOLS and each.is_built_in
    ]


def record_json(record: Record) -> Json:
    subject = record.subject
    return {
        **result_json(record.result),
        "outcome": record.outcome,
        "detail": record.judgement.detail,
        "status": record.grade.status,
        "grade": record.grade.value,
        "test": subject.test,
        "title": record.title,
        "device": subject.device,
        **{name: getattr(subject.info, name, None) for name in _OF_THE_DEVICE},
        "build": subject.build,
        "build_hash": subject.build_hash,
        "duration_s": round(record.duration_s, 3),
        "text": record.text,
        "text_file": str(record.text_file) if record.text_file else None,
        "attachments": list(map(str, record.attachments)),
    }


def result_json(result: Result) -> Json:
    seen = judge_alone(result)
    return {
        "name": result.scenario,
        "outcome": seen.outcome,
        "detail": seen.detail,
        "findings": list(map(_finding, result.findings)),
        "doubts": result.doubts,
        "notes": result.notes,
        "evidence": result.evidence,
        "collector": result.collector,
        "processes": result.processes,
        "paths": _paths(result.path or ()),
        **({} if result.path is None else sweep_json(result)),
        **({} if result.output is None else {"output": result.output}),
    }


def sweep_json(result: Result) -> Json:
    return {
        "sites_reached": result.sites_reached,
        "coverage": asdict(result.coverage) if result.coverage else None,
        "windows": [
            {**_window(each.window), "replay": each.replay}
            for each in result.findings
            if each.window
        ],
        "allocations": [
            {**_site(each.site), "type": each.site.target}
            | {"victim": each.victim, "count": each.count}
            for each in result.allocations
        ],
    }


def comparison_json(pair: Comparison) -> Json:
    counts = asdict(pair.hammer).items() if pair.hammer else ()
    return {
        "verdict": pair.verdict.value,
        "windows": list(map(ruling_json, pair.rulings)),
        "warnings": list(pair.warnings),
        "hammer": {name: value for name, value in counts if value is not None} or None,
    }


def ruling_json(ruling: Ruling) -> Json:
    finding = ruling.finding
    return {
        **(_window(finding.window) if finding and finding.window else {}),
        "verdict": ruling.verdict.value,
        "subject": ruling.subject,
        "reason": ruling.reason,
        "replay": finding.replay if finding else None,
    }


def _finding(finding: Finding) -> Json:
    ending, diagnosis = finding.ending, finding.ending.diagnosis
    return {
        "outcome": ending.outcome.value,
        "signature": ending.signature,
        "method": finding.method,
        "title": finding.title,
        "summary": finding.summary,
        "provocation": finding.provocation,
        "text": finding.explain(),
        "crash": ending.crash.to_json() if ending.crash else None,
        "diagnosis": diagnosis.name if diagnosis else None,
        "missing_names": list(ending.missing_names),
        "replay": finding.replay,
        "window": _window(finding.window) if finding.window else None,
        "source": _excerpt(finding.excerpt) if finding.excerpt else None,
    }


def _excerpt(excerpt: Excerpt) -> Json:
    lines = [
        {"line": number, "text": text, "in_window": number in excerpt.marked}
        for number, text in enumerate(excerpt.texts, excerpt.first_line)
    ]
    return {"file": excerpt.file, "line": excerpt.line, "lines": lines, "warning": excerpt.warning}


def _window(window: Window) -> Json:
    return {
        "signature": window.ending.signature,
        "outcome": window.ending.outcome.value,
        "victim": window.victim,
        "stage": window.stage.value,
        "rival": window.rival.value,
        "method": window.method,
        "description": str(window),
        "sites": [{**_site(x), "passed_over": x in window.passed_over} for x in window.sites],
        "threads": None if window.self_provoked else rows_of(window),
    }


def _site(site: Site) -> Json:
    return {
        "id": site.id,
        "class": None if site.is_native else site.class_name,
        "library": site.library,
        "offset": site.offset,
        "method": site.method or None,
        "file": site.file,
        "line": site.line,
        "kind": site.kind,
        "target": site.target or None,
        "variable": site.variable,
        "description": describe(site),
    }


def _paths(path: Sequence[PauseResult]) -> list[Json]:
    return [
        {
            "victim": victim,
            "stage": stage.value,
            "rival": rival.value,
            "probes": [
                {
                    "site": _site(each.pause.site),
                    "key": each.pause.key,
                    "effect": each.effect.value,
                    "signature": each.ending.signature if each.ending else None,
                }
                for each in group
            ],
        }
        for (victim, stage, rival), group in groupby(path, lambda each: each.pause.line.section)
    ]
