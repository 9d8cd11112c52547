"""Follows ELF files' needs: to gather a lab's libraries, and to check a build's against them."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from pytest_arthook.core.errors import LabError
from pytest_arthook.toolchain.elf import read_library

# The lab has its own of these. In a sysroot the names are links for compilers.
_NDK_NAMES = ("libc.so", "libc++.so", "liblog.so")
# The NDK's stable libraries, then the private ones that hook frameworks open.
PHONE_LIBRARIES = frozenset(
    f"lib{name}.so"
    for name in re.findall(
        r"\S+",
        """
        EGL GLESv1_CM GLESv2 GLESv3 OpenMAXAL OpenSLES aaudio amidi android binder_ndk c camera2ndk
        dl jnigraphics log m mediandk nativewindow neuralnetworks stdc++ sync vulkan z
        android_runtime art art-compiler artbase base binder c++ cutils dexfile lzma nativehelper
        openjdkjvmti utils
        """,
    )
)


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
    # In the order in which an import is most likely found, as each takes time to read.
    system = sorted((image / "system/lib64").iterdir(), key=lambda path: path.name != "libc.so")
    available = [*libraries, *system]
    names = {path.name for path in available}
    for path in libraries:
        library = read_library(path)
        absent = [name for name in library.needs if name not in names]
        if not PHONE_LIBRARIES.issuperset(absent):
            # The build lacks a library of its own, and will fail to start as it would on a phone.
            continue
        if missing := absent + _not_exported(library.imports, available):
            lacking = f"{', '.join(missing[:20])}, which {path.name} imports"
            raise LabError(gap_message(lab_name, lacking))


def gap_message(lab_name: str, lacking: str) -> str:
    return (
        f"{lab_name} lacks {lacking}. That is a gap in the lab, not a fault of the build: "
        "use a phone, or report it to us."
    )


def _not_exported(symbols: frozenset[str], libraries: Sequence[Path]) -> list[str]:
    for path in libraries:
        if symbols:
            symbols -= read_library(path).exports
    return sorted(symbols)
