"""Gives frames their function, file and line from unstripped libraries, matched by build id."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.dwarf import declarations_near, sources_at
from pytest_arthook.crashes.model import Crash, Frame

_LIBRARY_NAME = re.compile(r"\.so(\.(\d+|dbg|debug|sym))*$")


class Symbols:
    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self._folders = list(folders)
        self._places: dict[Path, dict[int, dict[str, Any]]] = {}
        for folder in self._folders:
            if not folder.is_dir():
                raise UsageError(f"there is no folder of symbols at {folder}")

    def resolve(self, crash: Crash) -> Crash:
        frames = list(crash.frames)
        notes = [self._mismatch(frame) for frame in dict.fromkeys(frames)]
        for build_id in dict.fromkeys(frame.build_id for frame in frames):
            if library := self._libraries.get(build_id or ""):
                pcs = {each.pc or 0 for each in frames if each.build_id == build_id}
                places = self._look_up(library, pcs)
                frames = [
                    replace(each, **places[each.pc or 0]) if each.build_id == build_id else each
                    for each in frames
                ]
                if not any("file" in places[pc] for pc in pcs):
                    notes.append(f"no source lines in {library}: it may be stripped")
        told = dict.fromkeys(filter(None, [*crash.notes, *notes]))
        return replace(crash, frames=tuple(frames), notes=tuple(told))

    @cached_property
    def _build_ids(self) -> dict[Path, str]:
        files = (path for folder in self._folders for path in sorted(folder.rglob("*.so*")))
        return {path: build_id(path) for path in files if _LIBRARY_NAME.search(path.name)}

    @cached_property
    def _libraries(self) -> dict[str, Path]:
        """The largest for each build id: a stripped copy has the same."""
        paths = [path for path, id in self._build_ids.items() if id]
        return {self._build_ids[p]: p for p in sorted(paths, key=lambda p: p.stat().st_size)}

    def _mismatch(self, frame: Frame) -> str | None:
        name = re.split(r"[/!]", frame.module or "")[-1]
        named = {id or "none" for path, id in self._build_ids.items() if path.name == name}
        if not named or frame.build_id in self._libraries:
            return None
        return (
            f"no symbols for {name}: its build id is {frame.build_id or 'not in the dump'}, "
            f"which does not match {', '.join(sorted(named))} in the symbols given"
        )

    def _look_up(self, library: Path, pcs: set[int]) -> dict[int, dict[str, Any]]:
        """All at once, as each pass over a large library takes seconds."""
        places = self._places.setdefault(library, {})
        if new := pcs - set(places):
            places.update({pc: {} for pc in new})
            with suppress(Exception), library.open("rb") as file:
                elf = _open_elf(file)
                for pc, facts in chain(_functions_at(elf, new), sources_at(elf, new)):
                    places[pc] = {**facts, **places[pc]}
        return places


def _open_elf(file: BinaryIO) -> Any:
    # Slow to import, and most runs have no symbols.
    from elftools.elf.elffile import ELFFile

    return ELFFile(file)


def build_id(path: Path) -> str:
    try:
        with path.open("rb") as file:
            elf = _open_elf(file)
            notes = (note for each in elf.iter_sections("SHT_NOTE") for note in each.iter_notes())
            return next((n["n_desc"] for n in notes if n["n_type"] == "NT_GNU_BUILD_ID"), "")
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception:
        return ""


def declarations(library: Path, pc: int, file: str) -> set[tuple[int, str]]:
    """There are none if the library is stripped or damaged."""
    with suppress(Exception), library.open("rb") as stream:
        return declarations_near(_open_elf(stream), pc, file)
    return set()


def _functions_at(elf: Any, pcs: set[int]) -> Iterator[tuple[int, dict[str, Any]]]:
    # On 32-bit ARM an address's low bit only says that the code is Thumb.
    mask = ~1 if elf["e_machine"] == "EM_ARM" else ~0
    for table in elf.iter_sections("SHT_SYMTAB"):
        for symbol in table.iter_symbols():
            if symbol["st_info"]["type"] == "STT_FUNC":
                start = symbol["st_value"] & mask
                for pc in (pc for pc in pcs if 0 <= pc - start < symbol["st_size"]):
                    yield pc, {"symbol": symbol.name, "offset": pc - start}
