"""Lists a folder's files, so that damage to them can be noticed later."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path

_BLOCK_BYTES = 2**20


def hash_of_file(path: Path) -> bytes:
    total = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            total.update(block)
    return total.digest()


def write_manifest(folder: Path, manifest: Path) -> None:
    listed = {
        path.relative_to(folder).as_posix(): [*_stamp(path), _content(path)]
        for path in _files(folder)
    }
    manifest.write_text(json.dumps(listed), encoding="ascii")


def damage_in(folder: Path, manifest: Path) -> str | None:
    """As git does, it reads only the files whose size or time has changed."""
    try:
        listed = json.loads(manifest.read_bytes()).items()
    except (OSError, ValueError, AttributeError):
        return "it is outdated, or its list of files is lost"
    for name, (size, time, content) in listed:
        try:
            if _stamp(folder / name) != (size, time) and _content(folder / name) != content:
                return f"{name} has been changed or cut short"
        except OSError:
            return f"{name} is missing"
    return None


def _files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if path.is_symlink() or stat.S_ISREG(path.lstat().st_mode):
                yield path


def _stamp(path: Path) -> tuple[int, int]:
    facts = path.lstat()
    return facts.st_size, facts.st_mtime_ns


def _content(path: Path) -> str:
    return str(path.readlink()) if path.is_symlink() else hash_of_file(path).hex()[:16]
