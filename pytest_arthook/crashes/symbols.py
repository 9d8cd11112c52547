"""Gives frames their function, file and line from unstripped libraries, matched by build id."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.model import Crash, Frame

_LIBRARY_NAME = re.compile(r"\.so(\.(\d+|dbg|debug|sym))*$")


class Symbols:
    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self._folders = list(folders)
        self._resolved: dict[Frame, Frame] = {}
        for folder in self._folders:
            if not folder.is_dir():
                raise UsageError(f"there is no folder of symbols at {folder}")

    def resolve(self, crash: Crash) -> Crash:
        notes = dict.fromkeys(filter(None, map(self._mismatch, crash.frames)))
        frames = tuple(map(self._resolve_frame, crash.frames))
        return replace(crash, frames=frames, notes=(*crash.notes, *notes))

    @cached_property
    def _build_ids(self) -> dict[Path, str]:
        files = (path for folder in self._folders for path in sorted(folder.rglob("*.so*")))
        return {path: _build_id(path) for path in files if _LIBRARY_NAME.search(path.name)}

    def _matches(self, frame: Frame) -> list[Path]:
        """The largest first: a stripped copy has the same build id."""
        same = [path for path, id in self._build_ids.items() if id and id == frame.build_id]
        return sorted(same, key=lambda path: -path.stat().st_size)

    def _mismatch(self, frame: Frame) -> str | None:
        name = re.split(r"[/!]", frame.module or "")[-1]
        named = {id or "none" for path, id in self._build_ids.items() if path.name == name}
        if not named or self._matches(frame):
            return None
        return (
            f"no symbols for {name}: its build id is {frame.build_id or 'not in the dump'}, "
            f"which does not match {', '.join(sorted(named))} in the symbols given"
        )

    def _resolve_frame(self, frame: Frame) -> Frame:
        if frame not in self._resolved:
            matches = self._matches(frame)
            self._resolved[frame] = _look_up(matches[0], frame) if matches else frame
        return self._resolved[frame]


def _open_elf(file: BinaryIO) -> Any:
    # Slow to import, and most runs have no symbols.
    from elftools.elf.elffile import ELFFile

    return ELFFile(file)


def _build_id(path: Path) -> str:
    try:
        with path.open("rb") as file:
            elf = _open_elf(file)
            notes = (note for each in elf.iter_sections("SHT_NOTE") for note in each.iter_notes())
            return next((n["n_desc"] for n in notes if n["n_type"] == "NT_GNU_BUILD_ID"), "")
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception:
        return ""


def _look_up(path: Path, frame: Frame) -> Frame:
    pc = frame.pc or 0
    try:
        with path.open("rb") as file:
            elf = _open_elf(file)
            frame = replace(frame, **_function_at(elf, pc))
            return replace(frame, **_source_at(elf.get_dwarf_info(), pc))
    except Exception:
        return frame


def _function_at(elf: Any, pc: int) -> dict[str, Any]:
    # On 32-bit ARM an address's low bit only says that the code is Thumb.
    mask = ~1 if elf["e_machine"] == "EM_ARM" else ~0
    for table in elf.iter_sections("SHT_SYMTAB"):
        for symbol in table.iter_symbols():
            offset = pc - (symbol["st_value"] & mask)
            if symbol["st_info"]["type"] == "STT_FUNC" and 0 <= offset < symbol["st_size"]:
                return {"symbol": symbol.name, "offset": offset}
    return {}


def _source_at(dwarf: Any, pc: int) -> dict[str, Any]:
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        states = (entry.state for entry in program.get_entries() if entry.state) if program else ()
        for state, following in pairwise(states):
            if not state.end_sequence and state.address <= pc < following.address:
                # Files count from 1 up to DWARF 4, and from 0 after.
                entry = program["file_entry"][state.file - (program["version"] < 5)]
                return {"file": entry.name.decode(errors="replace"), "line": state.line or None}
    return {}
