"""A result's facts, as both kinds of JUnit report list them."""

from pytest_arthook.core.text import printable
from pytest_arthook.results.record import Record


def properties(record: Record) -> dict[str, str]:
    subject, result = record.subject, record.result
    values: dict[str, object] = {
        "device": subject.device,
        **{name: getattr(subject.info, name, None) for name in ("model", "api", "art_version")},
        "collector": result.collector,
        "build": subject.build,
        "build_hash": subject.build_hash,
        "outcome": record.outcome,
        "evidence": ", ".join(f"{name}={value}" for name, value in result.evidence.items()),
    }
    for ending in (finding.ending for finding in result.findings[:1]):
        diagnosis = ending.diagnosis.name if ending.diagnosis else None
        values.update(signature=ending.signature, diagnosis=diagnosis)
    return {name: printable(str(value)) for name, value in values.items() if value}
