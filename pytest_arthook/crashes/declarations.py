"""Reads from a library's DWARF which names a source file declares, and on which lines."""

from pathlib import Path
from typing import Any

from pytest_arthook.crashes.dwarf import _file, _ranges, _value
from pytest_arthook.crashes.symbols import _open_elf


def declarations(library: Path, pc: int, file: str) -> set[tuple[int, str]]:
    """Of the file with this name that the code at `pc` was compiled from, if that is known."""
    try:
        with library.open("rb") as stream:
            dwarf = _open_elf(stream).get_dwarf_info()
            for unit in dwarf.iter_CUs():
                if any(0 < low <= pc < high for low, high in _ranges(unit.get_top_DIE())):
                    return _in_unit(unit, dwarf.line_program_for_CU(unit), file)
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception:
        pass
    return set()


def _in_unit(unit: Any, program: Any, file: str) -> set[tuple[int, str]]:
    by_number: dict[int, set[tuple[int, str]]] = {}
    for entry in unit.iter_DIEs():
        number, line, name = (
            _value(entry, f"DW_AT_{x}") for x in ("decl_file", "decl_line", "name")
        )
        if number is not None and line and name and _file(program, number) == file:
            plain = name.decode(errors="replace").partition("<")[0]
            if plain.isidentifier():
                by_number.setdefault(number, set()).add((line, plain))
    # Two headers can have one name.
    return by_number.popitem()[1] if len(by_number) == 1 else set()
