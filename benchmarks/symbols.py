"""Reading a libart, and the trials of a forecast."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, ratio
from pytest_arthook.api.sources import framework
from pytest_arthook.builds.art_names import names_in
from pytest_arthook.builds.build import Build
from pytest_arthook.core import tools
from pytest_arthook.forecast.art_files import read_art
from pytest_arthook.forecast.matching import match_names
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.toolchain.llvm import llvm_bin
from tests.support.arts import JIT_PAUSE, libart, listed_art

READS = 15


def read_libart(scratch: Path) -> Iterator[Figure]:
    """LSPlant has 40 names, and half of them are missing. A sample has few."""
    source = os.getenv("ARTHOOK_TEST_LSPLANT", "sample:rooted")
    build, path = Build(framework(source), load_registry()), libart("lab:art14")

    def ours() -> None:
        tables = read_art(path).tables
        match_names(names_in(build, "x86_64", [tables]), tables, [tables])

    nm = [llvm_bin() / "llvm-nm", path]
    ours_s, theirs_s = medians(ours, lambda: tools.run(nm, timeout_s=60), rounds=READS)
    yield ratio(f"reading ART 14's libart and matching {build.id} / `llvm-nm`", ours_s, theirs_s, 3)


def trials(scratch: Path) -> Iterator[Figure]:
    lost = [JIT_PAUSE, JIT_PAUSE.replace("C1", "D1")]
    first, second = (f"--art={listed_art(scratch / name, lost)}" for name in "ab")
    words = ("symbols", "sample:rooted", first)
    arthook(*words)
    one_s, two_s, serial_s = medians(
        lambda: arthook(*words),
        lambda: arthook(*words, second),
        lambda: arthook(*words, "--jobs=1"),
        rounds=1,
    )
    yield ratio("`symbols` for two ARTs with the same losses / for one", two_s, one_s, 1.2)
    yield ratio("`symbols` on every core / on one", one_s, serial_s)
