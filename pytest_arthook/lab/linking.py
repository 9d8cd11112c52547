"""Follows ELF files' needs: to gather a lab's libraries, and to check a build's against them."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from pytest_arthook.core.errors import LabError
from pytest_arthook.toolchain.elf import read_library

# The lab has its own of these. In a sysroot the names are links for compilers.
_NDK_NAMES = ("libc.so", "liblog.so")


def copy_needed(programs: Iterable[Path], folders: Sequence[Path], into: Path) -> None:
    """Copies every library that the programs load, under the name that they ask for."""
    into.mkdir(parents=True, exist_ok=True)
    pending = list(programs)
    while pending:
        for name in read_library(pending.pop()).needs:
            found = next((folder / name for folder in folders if (folder / name).exists()), None)
            if found and name not in _NDK_NAMES and not (into / name).exists():
                pending.append(Path(shutil.copy(found, into / name)))


def check_imports(libraries: Sequence[Path], image: Path, lab_name: str) -> None:
    """Else a build would fail to start, and get the blame for what the lab lacks."""
    available = [*libraries, *(image / "system/lib64").iterdir()]
    names = {path.name for path in available}
    exports = {symbol for path in available for symbol in read_library(path).exports}
    for path in libraries:
        library = read_library(path)
        missing = [name for name in library.needs if name not in names]
        if missing := missing + sorted(library.imports - exports):
            raise LabError(
                f"{lab_name} lacks {', '.join(missing[:20])}, which {path.name} imports. That is a "
                "gap in the lab, not a fault of the build: use a phone, or report it to us."
            )
