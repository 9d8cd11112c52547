"""Keeps the cache within its limit, by removing what was used longest ago."""

import json
import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.cache import cache_root, entry_lock
from pytest_arthook.core.errors import UsageError

LIMIT_SETTING = "ARTHOOK_CACHE_LIMIT"
DEFAULT_LIMIT = "10G"
# Another run may still be using an entry that it took this long ago.
SPARED_FOR_S = 24 * 3600
_UNITS = {"b": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    used_at: float


def size_in(text: str, setting: str) -> int:
    """A bare 20 is refused, as whoever meant gigabytes would lose the labs."""
    if text.strip() == "0":
        return 0
    found = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(b|[kmgt](?:i?b)?)", text.strip().lower())
    if found is None:
        raise UsageError(f"{setting}: {text!r} is no size; write one with its unit, such as 10G")
    return int(float(found[1]) * _UNITS[found[2][0]])


def cache_limit() -> int:
    return size_in(os.getenv(LIMIT_SETTING) or DEFAULT_LIMIT, LIMIT_SETTING)


def entries() -> list[Entry]:
    """The longest unused first. An entry's list of files has its sizes and its last use."""
    found = []
    for manifest in cache_root().glob("*/*.files"):
        with suppress(OSError, ValueError):
            size = sum(each[0] for each in json.loads(manifest.read_bytes()).values())
            if (path := manifest.with_suffix("")).is_dir():
                found.append(Entry(path, size, manifest.stat().st_mtime))
    return sorted(found, key=lambda entry: entry.used_at)


def prune(limit: int, spared_for_s: float = SPARED_FOR_S) -> list[Entry]:
    every, removed = entries(), []
    total = sum(entry.size for entry in every)
    for entry in every:
        if total <= limit or time.time() - entry.used_at < spared_for_s:
            break
        with entry_lock(entry.path.parent.name, entry.path.name):
            # Without its list, what an interruption leaves of it is not taken for whole.
            entry.path.with_name(f"{entry.path.name}.files").unlink(missing_ok=True)
            shutil.rmtree(entry.path, ignore_errors=True)
        total -= entry.size
        removed.append(entry)
    return removed


def prune_daily() -> None:
    limit, stamp = cache_limit(), cache_root() / "pruned"
    with suppress(OSError):
        if not stamp.exists() or time.time() - stamp.stat().st_mtime > SPARED_FOR_S:
            stamp.touch()
            prune(limit)
