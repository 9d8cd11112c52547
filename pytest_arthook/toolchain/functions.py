"""Finds a library's functions, even where it is stripped and was built with no unwind data."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

Span = tuple[int, int]

_EXECUTABLE = 4
_PLT_HEADER_BYTES = {"EM_X86_64": 16, "EM_AARCH64": 32}
# Less code than this with no unwind data is taken for templates, which frameworks copy into
# trampolines. A breakpoint would be copied with them.
_MIN_COMPILED_BYTES = 1024


def functions_in(elf: Any, decoder: Any) -> Iterator[tuple[int, bytes]]:
    """The address and the code of each."""
    sections = [
        (each["sh_addr"], each.data())
        for each in elf.iter_sections("SHT_PROGBITS")
        if each["sh_flags"] & _EXECUTABLE and not each.name.startswith(".plt")
    ]
    described = sorted(_unwound(elf))
    edges = {x["st_value"] + size for x in _symbols(elf) for size in (0, x["st_size"])}
    for address, code in sections:
        whole = (address, address + len(code))
        spans = [each for each in described if whole[0] <= each[0] < whole[1]]
        if gaps := _compiled_gaps(whole, spans):
            starts = edges | set(_called(decoder, code, address))
            spans += (piece for gap in gaps for piece in _cut(gap, starts))
        yield from ((start, code[start - address : end - address]) for start, end in spans)


def function_names(elf: Any) -> dict[int, str]:
    return {each["st_value"]: each.name for each in _symbols(elf)}


def import_stubs(elf: Any) -> dict[int, str]:
    """By address, the function that each stub leads to. They are in their relocations' order."""
    stubs, relocations = map(elf.get_section_by_name, (".plt", ".rela.plt"))
    if not (stubs and relocations and relocations.num_relocations()):
        return {}
    symbols = elf.get_section(relocations["sh_link"])
    header = _PLT_HEADER_BYTES[elf["e_machine"]]
    size = (stubs["sh_size"] - header) // relocations.num_relocations()
    return {
        stubs["sh_addr"] + header + size * at: name
        for at, each in enumerate(relocations.iter_relocations())
        if (name := symbols.get_symbol(each["r_info_sym"]).name)
    }


def _symbols(elf: Any) -> Iterator[Any]:
    for table in (*elf.iter_sections("SHT_DYNSYM"), *elf.iter_sections("SHT_SYMTAB")):
        yield from (x for x in table.iter_symbols() if x["st_info"]["type"] == "STT_FUNC")


def _unwound(elf: Any) -> Iterator[Span]:
    if not elf.get_section_by_name(".eh_frame"):
        return
    for entry in elf.get_dwarf_info().EH_CFI_entries():
        header = getattr(entry, "header", {})
        if "initial_location" in header:
            yield header["initial_location"], header["initial_location"] + header["address_range"]


def _compiled_gaps(whole: Span, described: Iterable[Span]) -> list[Span]:
    """The C runtime has unwind data even where the library's own code has none."""
    gaps, at = [], whole[0]
    for start, end in (*described, (whole[1], whole[1])):
        if start > at:
            gaps.append((at, start))
        at = max(at, end)
    is_most = 2 * sum(end - start for start, end in gaps) > whole[1] - whole[0]
    return [each for each in gaps if is_most or each[1] - each[0] >= _MIN_COMPILED_BYTES]


def _called(decoder: Any, code: bytes, address: int) -> Iterator[int]:
    for _, _, name, operands in decoder.disasm_lite(code, address):
        if name in ("call", "bl") and operands.startswith(("0x", "#0x")):
            yield int(operands.removeprefix("#"), 16)


def _cut(gap: Span, starts: Iterable[int]) -> Iterator[Span]:
    return pairwise(sorted({*gap, *(each for each in starts if gap[0] < each < gap[1])}))
