"""Directories keyed by content, in a cache that survives Ctrl-C, damage and two runs at once."""

import hashlib
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import platformdirs

from pytest_arthook.core import progress
from pytest_arthook.core.errors import ToolError
from pytest_arthook.core.manifest import damage_in, hash_of_file, write_manifest

# The slowest entry is a lab compiled from source on a small machine.
LOCK_TIMEOUT_S = 3 * 3600
KEY_LENGTH = 16

# The entries that the runs under way rely on, less those that it only made others from.
_in_use: set[Path] = set()
_making = threading.local()
_runs: list[None] = []


def cache_root() -> Path:
    chosen = os.environ.get("ARTHOOK_CACHE")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("arthook")
    )


def digest(*parts: str | bytes | Path) -> str:
    """A short key for texts, bytes, and the contents of files and directory trees."""
    total = hashlib.sha256()
    for part in parts:
        for each in _hashes(part):
            total.update(each)
    return total.hexdigest()[:KEY_LENGTH]


def _hashes(part: str | bytes | Path) -> Iterator[bytes]:
    if isinstance(part, str | bytes):
        yield hashlib.sha256(os.fsencode(part)).digest()
    elif part.is_dir():
        for file in sorted(part.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                yield from _hashes(file.relative_to(part).as_posix())
                yield hash_of_file(file)
    else:
        yield hash_of_file(part)


def entry_path(kind: str, key: str) -> Path:
    """Where an entry is once it is whole. Nothing unfinished is ever at this path."""
    return cache_root() / kind / key


@contextmanager
def entry_lock(kind: str, key: str) -> Iterator[None]:
    """Keeps other runs from making or removing this entry."""
    path = entry_path(kind, f"{key}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(path)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            progress.say(f"waiting for another run, which is making {kind}/{key}")
            lock.acquire(timeout=LOCK_TIMEOUT_S)
    except OSError as error:
        raise ToolError(f"cannot use the cache: {error}. Set ARTHOOK_CACHE to move it.") from error
    try:
        yield
    finally:
        lock.release()


def cached(kind: str, key: str, make: Callable[[Path], object], *, resume: bool = False) -> Path:
    """The directory for `key`, which `make` fills on first use, and again after damage.

    `make` works in a directory beside the final one. With `resume` it finds there whatever an
    interrupted attempt left.
    """
    entry = entry_path(kind, key)
    if not (entry.is_dir() and (entry in _in_use or _damage(entry) is None)):
        with entry_lock(kind, key):
            if entry.is_dir() and (damage := _damage(entry)):
                progress.say(f"making {kind}/{key} of the cache again: {damage}")
                shutil.rmtree(entry)
            if not entry.is_dir():
                _make(entry, make, resume=resume)
    if entry not in _in_use:
        # For pruning, which goes by the last use.
        with suppress(OSError):
            os.utime(_manifest_of(entry))
    if not getattr(_making, "depth", 0):
        _in_use.add(entry)
    return entry


@contextmanager
def one_run() -> Iterator[None]:
    """Between two runs of one program, the cache may be pruned or deleted."""
    if not _runs:
        _in_use.clear()
    _runs.append(None)
    try:
        yield
    finally:
        _runs.pop()


def require_undamaged() -> None:
    """Raises if an entry changed after it was taken, as what ran from it then proves nothing."""
    for entry in sorted(_in_use.copy()):
        if entry.is_relative_to(cache_root()) and (damage := _damage(entry)):
            _in_use.discard(entry)
            raise ToolError(
                f"the cache was damaged during the run: in {entry}, {damage}. "
                "That says nothing of the build; the next run mends it."
            )


def _manifest_of(entry: Path) -> Path:
    return entry.with_name(f"{entry.name}.files")


def _damage(entry: Path) -> str | None:
    return damage_in(entry, _manifest_of(entry))


def _make(entry: Path, make: Callable[[Path], object], *, resume: bool) -> None:
    draft = entry.with_name(f"{entry.name}.part")
    if not resume:
        shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(exist_ok=True)
    _making.depth = getattr(_making, "depth", 0) + 1
    try:
        make(draft)
    finally:
        _making.depth -= 1
    write_manifest(draft, _manifest_of(entry))
    draft.rename(entry)
