"""Timing, and the form of a figure."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_S = 1800
ROUNDS = 3
# As `python -m`, then says how much memory the process itself took at most.
_WITH_PEAK = """
import atexit, re, runpy, sys
atexit.register(lambda: print(re.search(r"VmHWM.*", open("/proc/self/status").read())[0]))
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    value: float
    # None for a figure that has no target.
    at_most: float | None = None

    @property
    def is_met(self) -> bool:
        return self.at_most is None or self.value <= self.at_most

    def __str__(self) -> str:
        target = "" if self.at_most is None else f"{self.at_most:g}"
        missed = "" if self.is_met else " (missed)"
        return f"| {self.name} | {self.measured} | {self.value:.3g}{missed} | {target} |"


def ratio(name: str, ours_s: float, theirs_s: float, at_most: float | None = None) -> Figure:
    return Figure(name, f"{ours_s:.3g} s / {theirs_s:.3g} s", ours_s / theirs_s, at_most)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(*actions: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The actions take turns, so that a busy moment costs each the same."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def python(*words: str | Path, status: int = 0, env: dict[str, str] | None = None) -> str:
    """Its output. A run that ends in another way than expected would give a false figure."""
    with tempfile.TemporaryDirectory() as folder:
        ended = subprocess.run(
            [sys.executable, *words],
            cwd=folder,
            env=env,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
        )
    if ended.returncode != status:
        raise SystemExit(f"{words} exited with {ended.returncode}:\n{ended.stdout}{ended.stderr}")
    return ended.stderr + ended.stdout


def arthook(*words: str | Path, status: int = 0) -> str:
    return python("-m", "pytest_arthook", *words, status=status)


def peak_mb(*words: str | Path, status: int = 0) -> float:
    return int(python("-c", _WITH_PEAK, "pytest_arthook", *words, status=status).split()[-2]) / 1024
