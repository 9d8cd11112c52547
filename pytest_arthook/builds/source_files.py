"""Finds source files by their name, in folders, jars and zips."""

import codecs
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.zips import ZIP_ERRORS

MAX_FILES = 200_000
MAX_FILE_BYTES = 8 * 2**20
_ARCHIVES = (".jar", ".zip", ".aar", ".srcjar")
_OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".rar")
# As compilers count them. Python's own way also ends a line at a form feed.
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    # Its name in the archive at that path, if it is in one.
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.path}!/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return parts_of(str(self))[-1]

    def lines(self) -> list[str]:
        """None at all if it cannot be read, or is too large to be a source."""
        try:
            data = self._head(MAX_FILE_BYTES + 1)
        except (*ZIP_ERRORS, OSError):
            return []
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
        return _LINE_END.split(text.rstrip("\r\n")) if len(data) <= MAX_FILE_BYTES else []

    def _head(self, size: int) -> bytes:
        if self.member is None:
            # A pipe of that name would never end.
            with self.path.open("rb") if self.path.is_file() else io.BytesIO() as file:
                return file.read(size)
        with zipfile.ZipFile(self.path) as archive, archive.open(self.member) as entry:
            return entry.read(size)


def parts_of(path: str) -> list[str]:
    """Of a path that may have been written on another system."""
    return re.split(r"[/\\]", path)


def by_name(roots: Iterable[Path]) -> dict[str, list[SourceFile]]:
    """Each root is a folder, an archive or one source file."""
    found: dict[str, list[SourceFile]] = {}
    for root in dict.fromkeys(each.absolute() for each in roots):
        files = list(islice(_files_in(root), MAX_FILES + 1))
        if len(files) > MAX_FILES:
            raise UsageError(f"the sources {root} have over {MAX_FILES:,} files; name a part")
        for file in files:
            found.setdefault(file.name, []).append(file)
    return found


def _files_in(root: Path) -> Iterator[SourceFile]:
    if root.is_dir():
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (SourceFile(Path(folder, name)) for name in sorted(names))
    elif not root.is_file():
        raise UsageError(f"there are no sources at {root}: name a folder, a jar or a zip")
    elif root.suffix.lower() in _ARCHIVES:
        try:
            with zipfile.ZipFile(root) as archive:
                yield from (SourceFile(root, name) for name in archive.namelist())
        except (*ZIP_ERRORS, OSError) as error:
            raise UsageError(f"the sources {root} are no whole jar or zip ({error})") from error
    elif root.suffix.lower() in _OTHER_ARCHIVES:
        raise UsageError(f"unpack {root}: sources are read from folders, jars and zips")
    else:
        yield SourceFile(root)
