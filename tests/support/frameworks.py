"""Hook frameworks made for the tests: a sample with some of its files replaced or edited."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from pytest_arthook.builds.samples import layered_aar, sample_layers
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.toolchain.jars import read_jar, write_jar
from pytest_arthook.toolchain.native import compile_library
from tests.support.project import ROOT


def framework(sample, /, *overlays, **edits):
    """`overlays` are folders in tests/frameworks. `Backup={old: new}` edits the file Backup.*."""
    layers = [*sample_layers(sample), *(ROOT / "tests/frameworks" / name for name in overlays)]
    files = {file.name: file for layer in layers for file in layer.iterdir()}

    def edit(out):
        # A C file includes the header that lies beside it.
        for file in (x for x in files.values() if x.suffix == ".c" and "sample" in edits):
            shutil.copy(file, out)
        for stem, changes in edits.items():
            [file] = [each for each in files.values() if each.stem == stem]
            text = file.read_text()
            for old, new in changes.items():
                assert old in text
                text = text.replace(old, new)
            (out / file.name).write_text(text)

    if edits:
        layers.append(cached("test-edits", digest(*layers, repr(edits)), edit))
    return layered_aar(layers)


def patched(name):
    """`sample:rooted` with one of the model-written patches in tests/frameworks/patches."""
    patch, layers = ROOT / f"tests/frameworks/patches/{name}.patch", sample_layers("rooted")

    def apply(out):
        for layer in layers:
            shutil.copytree(layer, out, dirs_exist_ok=True)
        subprocess.run(
            ["patch", "-p1", "--no-backup-if-mismatch", "-i", patch], cwd=out, check=True
        )

    return layered_aar([cached("test-edits", digest(*layers, patch), apply)])


def repacked(aar, path, change):
    """`change` edits the archive's entries in place."""
    entries = read_jar(aar)
    change(entries)
    write_jar(path, entries)
    return path


def without(prefix):
    def change(entries):
        for name in [name for name in entries if name.startswith(prefix)]:
            del entries[name]

    return change


def with_small_pages(entries):
    with tempfile.TemporaryDirectory() as scratch:
        library, sources = Path(scratch, "libsample.so"), sample_layers("rooted")[0].glob("*.c")
        compile_library(list(sources), "x86_64", library, ["-Wl,-z,max-page-size=4096"])
        entries["jni/x86_64/libsample.so"] = library.read_bytes()
