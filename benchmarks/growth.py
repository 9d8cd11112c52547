"""How costs grow with a build, with the calls and with a log."""

import os
import secrets
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, peak_mb, python, ratio, seconds
from pytest_arthook.builds.programs import compile_texts
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS

CLASS = 'class C{0} {{ String name(int x) {{ return new StringBuilder().append(x) + "{1}"; }} }}'
LOG_LINE = "03-14 00:00:01.{0:03}  {1:4}  {1:4} D ConnectivityService: request {2} was served\n"
CRASH = Path(__file__).parents[1] / "tests/data/crash-logs"
READ_LINES = "import sys\nfor line in open(sys.argv[1], encoding='utf-8', errors='replace'): pass"


def classes(scratch: Path) -> Iterator[Figure]:
    def with_classes(count: int) -> str:
        """New each time, so that it has to be probed and dexed."""
        text = "\n".join(CLASS.format(number, secrets.token_hex(4)) for number in range(count))
        compile_texts([("Many.java", text)], scratch / f"{count}.jar", [])
        return f"sample:fixed,{scratch / f'{count}.jar'}"

    few, many = with_classes(500), with_classes(5000)
    times = [
        seconds(partial(arthook, "sweep", each, "--device=lab", "--victim=static"))
        for each in (many, few)
    ]
    yield ratio("a first `sweep` with 5,000 more classes / with 500", times[0], times[1], 10)

    with running_lab(LABS["lab"]) as lab:
        env = {**os.environ, "ADB_SERVER_SOCKET": lab.server.address}
        again = partial(
            python, "-m", "pytest_arthook", "sweep", few, "--device=all", "--victim=static", env=env
        )
        again()
        lab.shell("touch /data/mark")
        dexed = again().count("dexing")
        pushed = len(lab.shell("find /data/local/tmp/arthook -newer /data/mark").stdout.split())
    measured = f"{dexed} dexed, {pushed} pushed"
    yield Figure("work for an unchanged build", measured, dexed + pushed, 0)


def calls(scratch: Path) -> Iterator[Figure]:
    command = ("hammer", "sample:fixed", "--device=lab", "--trust-hammer")
    runs = [(*command, f"--calls={count}") for count in (1_000_000, 100_000)]
    many_s, few_s = medians(*(partial(arthook, *words) for words in runs))
    yield ratio("1,000,000 calls / 100,000", many_s, few_s, 10)
    many_mb, few_mb = (peak_mb(*words) for words in runs)
    measured = f"{many_mb:.1f} MB / {few_mb:.1f} MB"
    yield Figure("the host's memory for the same", measured, many_mb / few_mb, 1.05)


def triage(scratch: Path) -> Iterator[Figure]:
    block = "".join(LOG_LINE.format(n % 1000, 600 + n % 90, n) for n in range(14_000)).encode()
    crash = min(CRASH.glob("*.txt")).read_bytes()
    large, small = scratch / "large.txt", scratch / "small.txt"
    for file, megabytes in ((large, 200), (small, 20)):
        half = block * (megabytes * 10**6 // len(block) // 2 + 1)
        file.write_bytes(half + crash + half)
    triaging = (partial(arthook, "triage", file, status=1) for file in (large, small))
    large_s, small_s, read_s = medians(*triaging, partial(python, "-c", READ_LINES, large))
    yield ratio("`triage` of 200 MB / Python reading its lines", large_s, read_s, 5)
    yield ratio("`triage` of 200 MB / of 20 MB", large_s, small_s, 10)
    megabytes_used = peak_mb("triage", large, status=1)
    yield Figure("`triage` of 200 MB, peak memory", "in MB", megabytes_used, 150)
