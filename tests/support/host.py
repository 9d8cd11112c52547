"""A host that a test may damage: a disk that fills, programs that vanish, a cache of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.cache import cache_root
from pytest_arthook.core.pruning import entries

# What is quick to make again. The rest of a private cache is the shared one's, and stays whole.
OWN_KINDS = ("labs", "samples", "builds", "dex", "programs", "adapters", "generated")


@dataclass
class SmallDisk:
    # The path that commands see, and the one by which the test reaches it.
    inside: Path
    outside: Path

    def fill(self):
        with suppress(OSError), (self.outside / "filler").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))


@contextmanager
def small_disk(project):
    """A mount that only the project's commands see."""
    folder = project.path / "disk"
    folder.mkdir()
    script = 'mount -t tmpfs -o size=16m none "$0" && echo ready && read -r _'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "-Urm", "sh", "-c", script, folder], **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n"
        entering = ["nsenter", "-t", holder.pid, "-U", "-m", "--preserve-credentials"]
        project.prefix = [*entering, "env", "-C", project.path]
        yield SmallDisk(folder, Path(f"/proc/{holder.pid}/root{folder}"))
    project.prefix = []


def own_programs(project):
    """A folder of links that is all of the project's PATH."""
    folder = project.path / "bin"
    folder.mkdir()
    for program in (file for each in os.get_exec_path() for file in Path(each).glob("*")):
        if not (folder / program.name).is_symlink():
            (folder / program.name).symlink_to(program)
    project.env["PATH"] = str(folder)
    project.env.pop("JAVA_HOME", None)
    return folder


def private_cache(folder, lab):
    folder.mkdir()
    for kind in cache_root().iterdir():
        if kind.name not in OWN_KINDS:
            (folder / kind.name).symlink_to(kind)
    _copy(lab, folder)
    return folder


def borrow(cache, since):
    """Copies the shared cache's entries that were used since then, to spare making them again."""
    for entry in entries():
        if entry.used_at >= since and entry.path.parent.name in OWN_KINDS[1:]:
            _copy(entry.path, cache)


def _copy(entry, cache):
    copy = cache / entry.parent.name / entry.name
    if not copy.exists():
        shutil.copytree(entry, copy, symlinks=True)
        shutil.copy2(entry.with_name(f"{entry.name}.files"), copy.parent)


def forget(cache, *kinds):
    for kind in kinds:
        shutil.rmtree(cache / kind, ignore_errors=True)
