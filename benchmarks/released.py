"""Today's engine beside earlier ones, which are taken from this repository's history."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import ROUNDS, Figure, arthook, medians, python, ratio
from pytest_arthook.core import tools
from pytest_arthook.core.errors import UsageError
from tests.support.seeded import crossed_locks

RELEASE = "c09c31c"
# The last commit with no sites in generated code or in a first hook, and no mid-gc or call-other.
NARROWER = "e9df5ef"


def sample_check(scratch: Path) -> Iterator[Figure]:
    times = _beside(scratch, "check", "sample:rooted", status=0, rounds=ROUNDS)
    yield ratio("`check sample:rooted` / release 0.1.0's", *times, 1.5)


def wider_check(scratch: Path) -> Iterator[Figure]:
    times = _beside(scratch, "check", "sample:rooted", status=0, rounds=ROUNDS, commit=NARROWER)
    yield ratio(f"`check sample:rooted` / that of {NARROWER}", *times, 2)


def lsplant_check(scratch: Path) -> Iterator[Figure]:
    if not (aar := os.getenv("ARTHOOK_TEST_LSPLANT")):
        raise UsageError("set ARTHOOK_TEST_LSPLANT to an AAR of LSPlant")
    times = _beside(scratch, "check", Path(aar).absolute(), status=1, rounds=1)
    yield ratio("`check` of LSPlant / release 0.1.0's", *times, 2)


def deadlock(scratch: Path) -> Iterator[Figure]:
    words = ("--victim=static", "--rival=unhook", "--skip=libsample")
    times = _beside(scratch, "sweep", crossed_locks("locksSecond()"), *words, status=1, rounds=1)
    yield ratio("a `sweep` that finds a deadlock / release 0.1.0's", *times, 0.2)


def _beside(
    scratch: Path,
    command: str,
    build: str | Path,
    *words: str,
    status: int,
    rounds: int,
    commit: str = RELEASE,
) -> tuple[float, float]:
    runners = (arthook, _as_of(commit, scratch))
    for run in runners:
        # It assembles the lab and dexes the build, with both kinds of probes.
        for rival in ("gc", "stack"):
            quick = ("--victim=static", "--stage=call", f"--rival={rival}", "--trust-hammer")
            run("sweep", build, "--device=lab", *quick)
        run("check", build, "--device=lab", "--scenario=throws")
    runs = (partial(x, command, build, "--device=lab", *words, status=status) for x in runners)
    ours_s, theirs_s = medians(*runs, rounds=rounds)
    return ours_s, theirs_s


def _as_of(commit: str, scratch: Path) -> Callable[..., str]:
    archive, root = scratch / "release.tar", Path(__file__).parents[1]
    tools.run(["git", "-C", root, "archive", f"--output={archive}", commit], timeout_s=60)
    shutil.unpack_archive(archive, scratch / "release")
    env = {**os.environ, "PYTHONPATH": str(scratch / "release")}
    return partial(python, "-m", "pytest_arthook", env=env)
