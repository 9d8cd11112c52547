"""Builds the programs in tests/lab/sources, and runs them on a lab with no agent."""

from functools import cache
from pathlib import Path

import pytest

from pytest_arthook.builds.staging import stage_file, stage_folder
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab import framework
from pytest_arthook.lab.image import image
from pytest_arthook.lab.spec import ART_10, LABS
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar
from pytest_arthook.toolchain.native import compile_bare

SOURCES = Path(__file__).with_name("sources")
# The ART 14 lab for arm64 takes too long to build for CI.
MARKS = {
    "lab:art14": [pytest.mark.art14],
    "lab:art14-cc": [pytest.mark.art14],
    "lab:art14-arm64": [pytest.mark.art14, pytest.mark.slow],
}


def labs(*names):
    return [pytest.param(name, marks=MARKS.get(name, ())) for name in names]


EVERY_IMAGE = labs("lab", "lab:arm64", "lab:art14", "lab:art14-arm64")
WITH_A_COMPILER = labs("lab:art14", "lab:art14-cc", "lab:art14-arm64")


@cache
def programs_jar():
    def make(out):
        android = framework.phone_jar(ART_10)
        jvm.javac(sources, out / "classes", [android])
        write_jar(out / "classes.jar", read_tree(out / "classes"))
        jvm.dex_jar([out / "classes.jar"], out / "programs.jar", [])

    sources = sorted(SOURCES.glob("*.java"))
    return cached("test-programs", digest(*sources), make) / "programs.jar"


def ndk_library(lab, source, *flags, name="checks", needs=("c", "dl")):
    """Linked against the lab's NDK libraries, so its imports have no version, as old NDKs'."""

    def make(out):
        folder = f"-L{image(spec) / 'system/lib64'}"
        linking = [folder, f"-Wl,-soname,lib{name}.so", *(f"-l{each}" for each in needs)]
        extra = ["-fno-builtin", "-Wno-incompatible-library-redeclaration", *flags, *linking]
        compile_bare([SOURCES / source], spec.cpu.abi, out / f"lib{name}.so", extra)

    spec = LABS[lab]
    words = map(str, (spec.cpu.abi, name, *flags, *needs))
    key = digest(SOURCES / source, SOURCES / "checks.h", *words)
    return cached("test-programs", key, make) / f"lib{name}.so"


def run_java(device, *words, options="", libraries=(), jar=None, check=True):
    setting = f"CLASSPATH={jar or stage_file(device, programs_jar())}"
    setting += f" LD_LIBRARY_PATH={stage_folder(device, libraries)}" if libraries else ""
    command = f"{setting} app_process {options} / {' '.join(words)}"
    ran = device.shell(command, check=False, timeout_s=600)
    assert not (check and ran.status), f"{ran}\n{device.shell('logcat -d').stdout[-6000:]}"
    return ran


def run_checks(device, *libraries, count):
    """Every one of `count` checks must have run and held. Returns the run."""
    ran = run_java(device, "Native", "checks", libraries=libraries)
    verdicts = [line for line in ran.stdout.splitlines() if line.startswith(("ok", "FAILED"))]
    assert [line[:2] for line in verdicts] == ["ok"] * count, ran.stdout
    return ran
