"""Unpacks a build's parts into one jar of classes and a folder of libraries per ABI."""

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from pytest_arthook.builds.dex_parts import DexParts, translate
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.zips import ZIP_ERRORS
from pytest_arthook.toolchain.jars import write_jar

MAX_BYTES = 512 * 2**20
MAX_ENTRIES = 100_000
# Reports name a build by its hash, so that stays the same when the unpacking changes.
HASH_VERSION = "1"
LAYOUT_VERSION = "2"

_LFS_POINTER = b"version https://git-lfs"
_JAR = re.compile(r"classes\.jar|libs/[^/]+\.jar")
_LIBRARY = re.compile(r"jni/[\w-]+/\w[\w.+-]*\.so")
_NOT_FOR_ANDROID = re.compile(r"META-INF/(versions/|MANIFEST|.*\.(SF|RSA|DSA)$)|module-info\.class")
_DEX_MAGIC = b"dex\n"
_DEX = re.compile(r"classes\d*\.dex")
_OF_AN_APP = re.compile(r"(res|lib|assets(?!/xposed_init))/|AndroidManifest\.xml|resources\.arsc")


@dataclass(frozen=True)
class _Contents:
    # With their resources.
    classes: dict[str, bytes]
    libraries: dict[str, bytes] = field(default_factory=dict)
    dexes: list[bytes] = field(default_factory=list)


def unpack(files: Sequence[Path]) -> Path:
    """A folder with classes.jar, class-names.txt and jni/, named after the files' contents."""
    try:
        for file in files:
            if file.stat().st_size > MAX_BYTES:
                raise BuildError(f"{file} is over {MAX_BYTES:,} bytes")
        key = digest(HASH_VERSION, *files)
    except OSError as error:
        raise BuildError(f"cannot read {error.filename}: {error.strerror}") from error
    return cached("builds", f"{key}-{LAYOUT_VERSION}", lambda out: _unpack(files, out))


def content_hash(unpacked: Path) -> str:
    return unpacked.name.partition("-")[0]


def classes_in(file: Path) -> dict[str, bytes]:
    """Of a jar or an AAR, with their resources."""
    contents = _contents(file)
    if contents.dexes:
        raise BuildError(f"{file} holds dex, which only a build can have; give its class files")
    return {k: v for k, v in contents.classes.items() if not _NOT_FOR_ANDROID.match(k)}


def _unpack(files: Sequence[Path], out: Path) -> None:
    merged: dict[str, bytes] = {}
    dexes: list[bytes] = []
    from_dex, untranslated = set[str](), set[str]()
    # As on a class path, the first of two with one name counts.
    for file in reversed(files):
        contents = _contents(file)
        translated, failed = translate(file, contents.dexes) if contents.dexes else ({}, set())
        merged |= contents.classes | translated
        from_dex = from_dex - contents.classes.keys() | translated.keys()
        untranslated = untranslated - translated.keys() | failed
        dexes[:0] = contents.dexes
        for name, content in contents.libraries.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(content)
    merged = {name: data for name, data in merged.items() if not _NOT_FOR_ANDROID.match(name)}
    _require_kotlin_runtime(files[0], merged)
    if dexes:
        DexParts(out).write(dexes, from_dex, untranslated & from_dex)
    write_jar(out / "classes.jar", merged)
    names = (name[: -len(".class")].replace("/", ".") for name in merged if name.endswith(".class"))
    (out / "class-names.txt").write_text("\n".join(names), encoding="utf-8")


def _contents(file: Path) -> _Contents:
    """An AAR's assets and resources are never read."""
    with file.open("rb") as stream:
        if stream.read(len(_DEX_MAGIC)) == _DEX_MAGIC:
            return _Contents({}, dexes=[file.read_bytes()])
    with file.open("rb") as stream, _zip(stream, str(file), MAX_BYTES) as entries:
        if _is_jar(file, entries) and file.suffix.lower() != ".apk":
            return _Contents({name: read() for name, read in entries.items()})
        if "classes.dex" in entries and "classes.jar" not in entries:
            return _of_an_apk(entries)
        if "classes.jar" not in entries and file.suffix.lower() != ".jar":
            inner = next((name for name in entries if name.endswith(".aar")), None)
            hint = f"; unzip it and give {inner}" if inner else ""
            raise BuildError(f"{file} is not an AAR: it has no classes.jar{hint}")
        classes: dict[str, bytes] = {}
        for jar in filter(_JAR.fullmatch, sorted(entries, reverse=True)):
            bytes_left = MAX_BYTES - sum(map(len, classes.values()))
            with _zip(io.BytesIO(entries[jar]()), f"{jar} in {file}", bytes_left) as inside:
                classes |= {name: read() for name, read in inside.items()}
        return _Contents(classes, {x: entries[x]() for x in filter(_LIBRARY.fullmatch, entries)})


def _of_an_apk(entries: dict[str, Callable[[], bytes]]) -> _Contents:
    dexes = sorted(filter(_DEX.fullmatch, entries), key=lambda name: (len(name), name))
    as_in_an_aar = {f"jni/{name[4:]}": name for name in entries if name.startswith("lib/")}
    kept = (x for x in entries if not (_OF_AN_APP.match(x) or x.endswith((".dex", ".class"))))
    return _Contents(
        {name: entries[name]() for name in kept},
        {new: entries[old]() for new, old in as_in_an_aar.items() if _LIBRARY.fullmatch(new)},
        [entries[name]() for name in dexes],
    )


def _is_jar(file: Path, names: Collection[str]) -> bool:
    """An AAR can have a class among its assets, and a jar can have one of an AAR's files."""
    marks = [each in names for each in ("classes.jar", "AndroidManifest.xml")]
    is_aar = all(marks) if file.suffix.lower() == ".jar" else any(marks)
    return not is_aar and any(name.endswith(".class") for name in names)


@contextmanager
def _zip(stream: IO[bytes], name: str, max_bytes: int) -> Iterator[dict[str, Callable[[], bytes]]]:
    """By the name of each file in it, what reads that file."""
    if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
        raise BuildError(f"{name} is not an AAR but a Git LFS pointer; run `git lfs pull`")
    try:
        with zipfile.ZipFile(stream) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            if len(members) > MAX_ENTRIES or sum(each.file_size for each in members) > max_bytes:
                limits = f"{MAX_ENTRIES:,} files or {MAX_BYTES:,} bytes"
                raise BuildError(f"{name} unpacks to over {limits}")
            yield {x.filename.replace("\\", "/"): partial(archive.read, x) for x in members}
    except (*ZIP_ERRORS, OSError) as error:
        raise BuildError(f"{name} is not an AAR or a jar: it is no whole zip ({error})") from error


def _require_kotlin_runtime(file: Path, entries: dict[str, bytes]) -> None:
    if "kotlin/jvm/internal/Intrinsics.class" in entries:
        return
    if any(
        b"kotlin/jvm/internal/" in data for name, data in entries.items() if name.endswith(".class")
    ):
        raise BuildError(
            f"{file} is written in Kotlin, and an AAR does not hold its dependencies. Add Kotlin's "
            f"runtime: {file.name},org.jetbrains.kotlin:kotlin-stdlib:VERSION"
        )
