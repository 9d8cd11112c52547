"""Looks addresses up in a library's DWARF: the source line, the calls inlined, the names near."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.crashes.model import InlinedCall

_SCOPES = ("DW_TAG_namespace", "DW_TAG_class_type", "DW_TAG_structure_type")
# A call refers to its function, which may refer to a declaration. Damaged data can loop.
_MAX_REFERENCES = 4


def sources_at(elf: Any, pcs: set[int]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each address with the fields of its `Frame`."""
    dwarf, left = elf.get_dwarf_info(), set(pcs)
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        states = (entry.state for entry in program.get_entries() if entry.state) if program else ()
        is_discarded = False
        for state, following in pairwise(states):
            # The linker leaves the lines of a function that it dropped at address 0.
            is_discarded = not state.end_sequence and (is_discarded or state.address == 0)
            if state.end_sequence or is_discarded:
                continue
            for pc in [pc for pc in left if state.address <= pc < following.address]:
                left.remove(pc)
                yield pc, _place(unit, program, state, pc)
        if not left:
            return


def declarations_near(elf: Any, pc: int, file: str) -> set[tuple[int, str]]:
    """Each line and name that is declared in the file of this name which `pc` was compiled from."""
    dwarf = elf.get_dwarf_info()
    for unit in dwarf.iter_CUs():
        if any(0 < low <= pc < high for low, high in _ranges(unit.get_top_DIE())):
            return _declared_in(unit, dwarf.line_program_for_CU(unit), file)
    return set()


def _declared_in(unit: Any, program: Any, file: str) -> set[tuple[int, str]]:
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


def _place(unit: Any, program: Any, state: Any, pc: int) -> dict[str, Any]:
    """The line table gives the innermost line, and each inlined call the line that made it."""
    file, line = _file(program, state.file), state.line or None
    calls, inlined = [], []
    # A library with lines but no readable entries still has its lines.
    with suppress(Exception):
        calls = list(_calls_at(unit.get_top_DIE(), pc))
    for call in reversed(calls):
        inlined.append(InlinedCall(_name(call), file, line))
        number = _value(call, "DW_AT_call_file")
        file = None if number is None else _file(program, number)
        line = _value(call, "DW_AT_call_line") or None
    return {"file": file, "line": line, "inlined": tuple(inlined)}


def _file(program: Any, number: int) -> str | None:
    # Files count from 1 up to DWARF 4, and from 0 after.
    entry = program["file_entry"][number - (program["version"] < 5)]
    return str(entry.name.decode(errors="replace"))


def _calls_at(parent: Any, pc: int) -> Iterator[Any]:
    """Outermost first."""
    for entry in parent.iter_children():
        if entry.tag in _SCOPES:
            yield from _calls_at(entry, pc)
        elif any(0 < low <= pc < high for low, high in _ranges(entry)):
            if entry.tag == "DW_TAG_inlined_subroutine":
                yield entry
            yield from _calls_at(entry, pc)
            return


def _ranges(entry: Any) -> Iterator[tuple[int, int]]:
    if (high := entry.attributes.get("DW_AT_high_pc")) is not None:
        low = _value(entry, "DW_AT_low_pc")
        yield low, high.value if high.form.startswith("DW_FORM_addr") else low + high.value
    elif (offset := _value(entry, "DW_AT_ranges")) is not None:
        base = _value(entry.cu.get_top_DIE(), "DW_AT_low_pc") or 0
        for each in entry.dwarfinfo.range_lists().get_range_list_at_offset(offset, entry.cu):
            if hasattr(each, "base_address"):
                base = each.base_address
            else:
                start = 0 if each.is_absolute else base
                yield start + each.begin_offset, start + each.end_offset


def _name(entry: Any) -> str:
    name = b"?"
    for _ in range(_MAX_REFERENCES):
        if mangled := _value(entry, "DW_AT_linkage_name"):
            return demangle(mangled.decode(errors="replace"))
        name = _value(entry, "DW_AT_name") or name
        links = entry.attributes.keys() & {"DW_AT_abstract_origin", "DW_AT_specification"}
        if not links:
            break
        entry = entry.get_DIE_from_attribute(min(links))
    return name.decode(errors="replace")


def _value(entry: Any, name: str) -> Any:
    return entry.attributes[name].value if name in entry.attributes else None
