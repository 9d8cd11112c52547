"""Writes jars whose bytes depend on their contents alone."""

import struct
import zipfile
from collections.abc import Mapping
from pathlib import Path

_LOCAL_HEADER_BYTES = 30
_ALIGNMENT_FIELD = 0xD935


def write_jar(path: Path, entries: Mapping[str, bytes]) -> None:
    """Entries are uncompressed and aligned, so that ART maps a dex and need not extract it."""
    with path.open("wb") as file, zipfile.ZipFile(file, "w") as jar:
        for name, content in sorted(entries.items()):
            entry = zipfile.ZipInfo(name)
            padding = -(file.tell() + _LOCAL_HEADER_BYTES + len(name.encode())) % 4
            entry.extra = struct.pack("<HH", _ALIGNMENT_FIELD, padding) + bytes(padding)
            jar.writestr(entry, content)


def read_jar(path: Path) -> dict[str, bytes]:
    """For jars of our own making; a user's goes through `archives`, which has limits."""
    with zipfile.ZipFile(path) as jar:
        return {entry.filename: jar.read(entry) for entry in jar.infolist() if not entry.is_dir()}


def read_tree(folder: Path, pattern: str = "*") -> dict[str, bytes]:
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
