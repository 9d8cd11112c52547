"""What a whole run came to: outcomes by build and device, and findings by signature."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pytest_arthook.core.text import printable
from pytest_arthook.results.art_names import ArtName
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import Grade
from pytest_arthook.results.record import Record

NO_BUILD = "(no build)"


@dataclass
class Bucket:
    """One finding, however many tests, devices and builds showed it."""

    signature: str
    example: Finding
    seen_in: list[Record] = field(default_factory=list)
    # One for each place.
    titles: dict[str, None] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self.seen_in)

    def where(self, name: str) -> list[str]:
        return list(dict.fromkeys(getattr(x.subject, name) or NO_BUILD for x in self.seen_in))


def buckets(records: Iterable[Record], *, by_cause: bool = False) -> list[Bucket]:
    """With `by_cause`, two faults that crash in the same functions are told apart."""
    found: dict[tuple[str, ...], Bucket] = {}
    for record in records:
        for finding in record.result.findings:
            # With no stack, a signature is only the outcome's name.
            ending = finding.ending
            cause = ending.diagnosis.name if by_cause and ending.diagnosis else ""
            key = ending.signature, "" if ending.crash else finding.method, cause
            bucket = found.setdefault(key, Bucket(key[0], finding))
            bucket.seen_in.append(record)
            bucket.titles[finding.title] = None
    return sorted(found.values(), key=lambda bucket: -bucket.count)


def matrix(records: Sequence[Record]) -> tuple[list[str], dict[str, list[Counter[str]]]]:
    """The devices, and for each build its outcomes on each of them."""
    devices = sorted({record.subject.device for record in records})
    rows: dict[str, list[Counter[str]]] = {}
    for record in sorted(records, key=lambda each: each.subject.build or ""):
        row = rows.setdefault(record.subject.build or NO_BUILD, [Counter() for _ in devices])
        expected = " (expected)" if record.grade is Grade.EXPECTED else ""
        row[devices.index(record.subject.device)][record.outcome + expected] += 1
    return devices, rows


def names_by_art(records: Sequence[Record]) -> tuple[list[str], dict[str, list[ArtName | None]]]:
    """The ARTs of a forecast, and for each name what each of them has of it."""
    arts = [each for each in records if each.result.art_names is not None]
    rows: dict[str, list[ArtName | None]] = {}
    for column, record in enumerate(arts):
        for each in record.result.art_names or ():
            rows.setdefault(each.name, [None] * len(arts))[column] = each
    return [each.subject.device for each in arts], rows


def closing_lines(records: Sequence[Record]) -> list[str]:
    """A row for each build and device, as a rack of devices is too wide for columns."""
    devices, rows = matrix(records)
    table = [("build", "device", "outcome")] + [
        (build, device, ", ".join(f"{count} {outcome}" for outcome, count in cell.items()))
        for build, cells in rows.items()
        for device, cell in zip(devices, cells, strict=True)
        if cell
    ]
    table = [(printable(build), printable(device), said) for build, device, said in table]
    widths = [max(len(row[column]) for row in table) for column in (0, 1)]
    lines = [f"{build:{widths[0]}}  {device:{widths[1]}}  {said}" for build, device, said in table]
    for bucket in buckets(records, by_cause=True):
        where = f"{', '.join(bucket.where('build'))} on {', '.join(bucket.where('device'))}"
        lines.append(printable(bucket.example.title))
        lines.append(printable(f"  {bucket.count} x {bucket.signature} ({where})"))
    return lines
