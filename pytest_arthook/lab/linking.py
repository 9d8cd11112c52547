"""Follows ELF files' needs: to gather a lab's libraries, and to check a build's against them."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from pytest_arthook.core.errors import LabError
from pytest_arthook.lab.elf_writer import with_no_executable_stack
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain import bionic
from pytest_arthook.toolchain.elf import read_library

# The lab has its own of these. In a sysroot the names are links for compilers.
_NDK_NAMES = ("libc.so", "libc++.so", "liblog.so")
# Of the libraries that a phone lets an app load, those that the lab has.
LAB_LIBRARIES = tuple(f"lib{name}.so" for name in ("c", "dl", "log", "m", "z", "android", "stdc++"))
# And those that it lacks, from Android's public.libraries.txt.
_LACKING = """
    EGL GLESv1_CM GLESv2 GLESv3 OpenMAXAL OpenSLES RS aaudio amidi binder_ndk camera2ndk icu icui18n
    icuuc jnigraphics mediandk nativehelper nativewindow neuralnetworks sync vulkan
"""
LACKING_LIBRARIES = frozenset(f"lib{name}.so" for name in _LACKING.split())


def copy_needed(programs: Iterable[Path], folders: Sequence[Path], into: Path) -> None:
    """Copies every library that the programs load, under the name that they ask for."""
    into.mkdir(parents=True, exist_ok=True)
    pending = list(programs)
    while pending:
        for name in read_library(pending.pop()).needs:
            found = next((folder / name for folder in folders if (folder / name).exists()), None)
            if found and name not in _NDK_NAMES and not (into / name).exists():
                (into / name).write_bytes(with_no_executable_stack(found.read_bytes()))
                shutil.copymode(found, into / name)
                pending.append(into / name)


def check_imports(libraries: Sequence[Path], image: Path, lab_name: str) -> None:
    """Else a build would fail to start, and get the blame for what the lab lacks."""
    available = {*LAB_LIBRARIES, *(path.name for path in libraries)}
    for path in libraries:
        library = read_library(path)
        absent = [name for name in library.needs if name not in available]
        if not LACKING_LIBRARIES.issuperset(absent):
            # It needs one of its own that it lacks, or a private one, and fails as on a phone.
            continue
        imports = lacking_functions(library.imports, image, LABS[lab_name].api)
        if missing := absent + _not_exported(imports, libraries):
            lacking = f"{', '.join(missing[:20])}, which {path.name} imports"
            raise LabError(gap_message(lab_name, lacking))


def lacking_functions(symbols: Iterable[str], image: Path, api: int) -> list[str]:
    """Those that a phone may have, and that none of the lab's public libraries has."""
    wanted = [symbol for symbol in symbols if not bionic.is_absent(symbol, api)]
    return _not_exported(wanted, [image / "system/lib64" / name for name in LAB_LIBRARIES])


def gap_message(lab_name: str, lacking: str) -> str:
    return (
        f"{lab_name} lacks {lacking}. That is a gap in the lab, not a fault of the build: "
        "use a phone, or report it to us."
    )


def _not_exported(symbols: Iterable[str], libraries: Sequence[Path]) -> list[str]:
    left = set(symbols)
    for path in libraries:
        # Each takes time to read.
        if left:
            left -= read_library(path).exports
    return sorted(left)
