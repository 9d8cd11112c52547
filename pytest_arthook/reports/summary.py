"""What a whole run came to: outcomes by build and device, and findings by signature."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_arthook.core.text import printable
from pytest_arthook.reports.record import Record

NO_BUILD = "(no build)"


@dataclass
class Bucket:
    """One finding, however many tests, devices and builds showed it."""

    signature: str
    example: dict[str, Any]
    seen_in: list[Record] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.seen_in)

    def where(self, name: str) -> list[str]:
        return list(dict.fromkeys(record[name] or NO_BUILD for record in self.seen_in))

    def to_json(self) -> dict[str, Any]:
        places = {f"{name}s": self.where(name) for name in ("test", "device", "build")}
        return {"signature": self.signature, "count": self.count, **places}


def buckets(records: Iterable[Record]) -> list[Bucket]:
    found: dict[tuple[str, str], Bucket] = {}
    for record in records:
        for finding in record["findings"]:
            # With no stack, a signature is only the outcome's name.
            key = finding["signature"], "" if finding["crash"] else finding["method"]
            found.setdefault(key, Bucket(finding["signature"], finding)).seen_in.append(record)
    return sorted(found.values(), key=lambda bucket: -bucket.count)


def matrix(records: Sequence[Record]) -> tuple[list[str], dict[str, list[Counter[str]]]]:
    """The devices, and for each build its outcomes on each of them."""
    devices = sorted({record["device"] for record in records})
    rows: dict[str, list[Counter[str]]] = {}
    for record in sorted(records, key=lambda each: each["build"] or ""):
        row = rows.setdefault(record["build"] or NO_BUILD, [Counter() for _ in devices])
        expected = " (expected)" if record["status"] == "xfailed" else ""
        row[devices.index(record["device"])][record["outcome"] + expected] += 1
    return devices, rows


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
    for bucket in buckets(records):
        where = f"{', '.join(bucket.where('build'))} on {', '.join(bucket.where('device'))}"
        lines.append(printable(f"{bucket.count} x {bucket.signature} ({where})"))
    return lines
