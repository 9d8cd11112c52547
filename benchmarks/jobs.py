"""What whole jobs take: their VMs and probes, and what a second core saves."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, ratio

JOBS = (
    "sweep sample:repro",
    "sweep sample:rooted",
    "compare sample:repro sample:fixed",
)
CHECK = "check sample:rooted"


def two_labs(scratch: Path) -> Iterator[Figure]:
    said: list[str] = []

    def check(jobs: int) -> None:
        said.append(arthook(*CHECK.split(), "--device=lab", f"--jobs={jobs}", "--json"))

    arthook(*CHECK.split(), "--device=lab", "--scenario=shapes")
    two_s, one_s = medians(partial(check, 2), partial(check, 1))
    yield ratio("`check` on two labs / on one", two_s, one_s, 0.65)
    yield _counted(CHECK, said[0])


def counts(scratch: Path) -> Iterator[Figure]:
    for job in JOBS:
        status = int(job == "sweep sample:repro")
        yield _counted(job, arthook(*job.split(), "--device=lab", "--json", status=status))


def _counted(job: str, said: str) -> Figure:
    """Control runs are not counted."""
    document = json.loads(said[said.index("{\n") :])
    results = document.get("scenarios") or document.get("results")
    results = results or [x[side] for x in document["devices"] for side in ("repro", "fixed")]
    probes = sum(each["evidence"].get("probes_armed", 0) for each in results)
    processes = sum(each["processes"] for each in results)
    return Figure(f"VMs for `{job}`", f"for {probes:,} probes", processes)
