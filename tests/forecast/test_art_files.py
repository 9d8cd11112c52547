"""What users send of an ART."""

import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.forecast import art_files
from pytest_arthook.forecast.art_files import read_art, unpacked
from pytest_arthook.toolchain.symbol_tables import Table, read_tables
from pytest_arthook.toolchain.trap import trap_library
from tests.support.archives import zipped
from tests.support.arts import DEBUGGABLE, SHORTY, libart, nm_lines
from tests.support.frameworks import framework, repacked, without

pytestmark = pytest.mark.lab

SETTING = "ARTHOOK_TEST_APEXES"
PATH = f"{os.environ['PATH']}:/usr/sbin"


def apex(folder, kind, name="libart.so"):
    (folder / "tree/lib64").mkdir(parents=True)
    shutil.copy(libart(), folder / "tree/lib64" / name)
    words = {
        "ext4": ["mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", "tree", "image", "16M"],
        "erofs": ["mkfs.erofs", "-zlz4", "image", "tree"],
    }
    subprocess.run(words[kind], cwd=folder, check=True, env={"PATH": PATH}, capture_output=True)
    return zipped({"apex_manifest.pb": b"", "apex_payload.img": (folder / "image").read_bytes()})


def text(*options, end="\n"):
    return end.join(nm_lines(*options)) + end


def read(folder, content):
    (folder / "sent").write_bytes(content)
    return read_art(folder / "sent")


FORMS = {
    "the library": lambda _: libart().read_bytes(),
    "a zip": lambda _: zipped(
        {"libart (1).so": libart().read_bytes(), "__MACOSX/._libart.so": b""}
    ),
    "both ABIs": lambda _: zipped(
        {"lib/libart.so": b"", "lib64\\libart.so": libart().read_bytes()}
    ),
    "an apex": lambda folder: apex(folder, "ext4"),
    "a capex of EROFS": lambda folder: zipped({"original_apex": apex(folder, "erofs")}),
    "a zip of modules": lambda folder: zipped(
        {
            "com.android.adbd.capex": b"",
            "com.android.art.capex": zipped({"original_apex": apex(folder, "ext4")}),
        }
    ),
    "nm in a zip": lambda _: zipped({"names.txt": text()}),
    "nm": lambda _: text().encode(),
    "nm -S -n": lambda _: text("-S", "-n").encode(),
    "nm -A": lambda _: text("-A").encode(),
    "nm in PowerShell": lambda _: text(end="\r\n").encode("utf-16"),
    "nm in Notepad": lambda _: text(end="\r\n").strip().encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_tables(tmp_path, form):
    art = read(tmp_path, FORMS[form](tmp_path))

    assert [each.table for each in art.tables.listings_of(SHORTY)] == [Table.SYMTAB]
    assert [each.table for each in art.tables.listings_of(DEBUGGABLE)] == [
        Table.DYNSYM,
        Table.SYMTAB,
    ]
    assert not art.has_only_exports


def of_32_bits(_):
    return b"\x7fELF\1\1\1".ljust(16, b"\0") + b"\3\0\x28\0\1".ljust(36, b"\0")


BAD = {
    "is cut short": lambda _: libart().read_bytes()[:2_000_000],
    "is cut short, or": lambda _: "\n".join(nm_lines()[:-900]).encode(),
    "is not of libart.so: it ends at": lambda _: "\n".join(
        x for x in nm_lines() if " _ZT" not in x
    ).encode(),
    "has no symbols": lambda _: b"nm: libart.so: no symbols\n",
    "is a zip that is cut short": lambda _: zipped({"libart.so": libart().read_bytes()})[:99_999],
    "is for another ABI": of_32_bits,
    r"another ABI \(32-bit\)": lambda _: b"00001000 T JNI_CreateJavaVM\n",
    "is not of libart.so": lambda _: trap_library("x86_64").read_bytes(),
    "has no lib64/libart.so": lambda folder: apex(folder, "ext4", "libother.so"),
    "neither ext4 nor EROFS": lambda _: zipped({"apex_payload.img": bytes(4096)}),
    "it holds none": lambda _: zipped({"notes.txt": b"", "more.txt": b""}),
    "it holds several": lambda _: zipped({"old/libart.so": b"", "new/libart.so": b""}),
    "has demangled names": lambda _: text("-C").encode(),
    "is not a libart.so, an APEX, a zip or the text of nm": lambda _: b"hello",
}


@pytest.mark.parametrize("said", BAD)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, BAD[said](tmp_path))


def test_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(art_files, "MAX_BYTES", 100_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("libart.so", bytes(200_000))

    for content in (bytes(200_000), packed.getvalue()):
        with pytest.raises(UsageError, match="is over 100,000 bytes"):
            read(tmp_path, content)


def test_an_abi_that_the_build_lacks(project):
    aar = repacked(framework("rooted"), project.path / "a.aar", without("jni/x86_64"))

    run = project.arthook("symbols", aar, "--art", libart())

    assert run.refused("is for another ABI, x86_64", "has arm64-v8a"), run


@pytest.fixture
def real_files():
    if not (folder := os.getenv(SETTING)):
        pytest.skip(f"set {SETTING} to a folder with Android's own APEXes and libraries")
    return sorted(each for each in Path(folder).rglob("*") if each.is_file())


def test_androids_own_apexes(real_files):
    libraries = {
        "statsd": "libstats_jni.so",
        "virt": "libvirtualmachine_jni.so",
        ".art": "libart.so",
    }
    apexes = [each for each in real_files if each.suffix in (".apex", ".capex")]
    opened = 0
    for path in apexes:
        if library := next((libraries[x] for x in libraries if x in path.name), None):
            content, _ = unpacked(path.read_bytes(), path.name, f"lib64/{library}")
            assert read_tables(content).names[Table.DYNSYM]
            opened += 1
        else:
            with pytest.raises(UsageError, match=r"has no lib64/libart\.so"):
                read_art(path)
    assert opened


def test_androids_own_debugdata(real_files):
    every = [read_tables(x.read_bytes()) for x in real_files if x.suffix == ".so"]
    suffixed = [
        (x, name) for x in every for name in x.names.get(Table.DEBUGDATA, ()) if "." in name[1:]
    ]
    suffixed = [(x, name) for x, name in suffixed if ".__uniq." in name or ".llvm." in name]

    assert suffixed
    for tables, name in (each for each in suffixed if ".cold" not in each[1]):
        assert (Table.DEBUGDATA, name) in tables.listings_of(name.partition(".")[0])
