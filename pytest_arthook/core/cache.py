"""A cache of directories, keyed by content, that survives Ctrl-C and two runs at once."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import platformdirs

from pytest_arthook.core import progress
from pytest_arthook.core.errors import ToolError

# The slowest entry is a lab compiled from source on a small machine.
LOCK_TIMEOUT_S = 3 * 3600
KEY_LENGTH = 16


def cache_root() -> Path:
    chosen = os.environ.get("ARTHOOK_CACHE")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("arthook")
    )


def digest(*parts: str | bytes | Path) -> str:
    """A short key for texts, bytes, and the contents of files and directory trees."""
    total = hashlib.sha256()
    for part in parts:
        for chunk in _contents(part):
            total.update(hashlib.sha256(chunk).digest())
    return total.hexdigest()[:KEY_LENGTH]


def _contents(part: str | bytes | Path) -> Iterator[bytes]:
    if isinstance(part, bytes):
        yield part
    elif isinstance(part, str):
        yield os.fsencode(part)
    elif part.is_dir():
        for file in sorted(part.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                yield os.fsencode(file.relative_to(part).as_posix())
                yield file.read_bytes()
    else:
        yield part.read_bytes()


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
    """The directory for `key`, which `make` fills on first use.

    `make` works in a directory beside the final one. With `resume` it finds there whatever an
    interrupted attempt left.
    """
    entry = entry_path(kind, key)
    if entry.is_dir():
        return entry
    with entry_lock(kind, key):
        if not entry.is_dir():
            draft = entry_path(kind, f"{key}.part")
            if not resume:
                shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(exist_ok=True)
            make(draft)
            draft.rename(entry)
    return entry
