"""Writes a 64-bit library again with other tables or flags. What is loaded stays as it is."""

import lzma
import struct
from collections.abc import Sequence

from pytest_arthook.toolchain.symbol_tables import SYMBOL, Symbol, open_elf

_SECTION = struct.Struct("<IIQQQQIIQQ")
_HEADER_BYTES, _WORD = 64, 8
_PROGBITS, _SYMTAB, _STRTAB, _NOBITS = 1, 2, 3, 8
_ALLOCATED = 2
_SEGMENT_FLAGS_AT, _EXECUTABLE = 4, 1
# Offsets in the ELF header: of e_phoff and e_shoff, of e_phnum, and of e_shnum and e_shstrndx.
_TABLES_AT, _SEGMENT_COUNT_AT, _SECTION_COUNT_AT = 32, 56, 60

# A section's name, and the fields of its header after the name's offset.
_Section = tuple[str, list[int]]


def with_tables(
    library: bytes, symtab: Sequence[Symbol] | None, debugdata: Sequence[Symbol] | None = None
) -> bytes:
    """A table that is None is left out."""
    elf = open_elf(library)
    every: list[_Section] = [
        (each.name, list(_SECTION.unpack_from(library, elf["e_shoff"] + at * _SECTION.size)[1:]))
        for at, each in enumerate(elf.iter_sections())
    ]
    last = max(at for at, (_, fields) in enumerate(every) if fields[1] & _ALLOCATED)
    loaded = every[: last + 1]
    end = max(each["p_offset"] + each["p_filesz"] for each in elf.iter_segments())
    packed = None
    if debugdata is not None:
        # As in Android, it is an ELF file whose sections have addresses and no contents.
        header = bytearray(library[:_HEADER_BYTES])
        struct.pack_into("<Q", header, _TABLES_AT, 0)
        struct.pack_into("<H", header, _SEGMENT_COUNT_AT, 0)
        empty = [
            (name, [_NOBITS, *fields[1:4], fields[4], 0, 0, *fields[7:]])
            for name, fields in loaded[1:]
        ]
        inner = _finished(header, [loaded[0], *empty], debugdata, None)
        packed = lzma.compress(inner, check=lzma.CHECK_CRC32, preset=0)
    return _finished(bytearray(library[:end]), loaded, symtab, packed)


def with_no_executable_stack(library: bytes) -> bytes:
    """If one library asks for it, glibc gives it to every thread. Bionic never does."""
    elf, changed = open_elf(library), bytearray(library)
    for at, segment in enumerate(elf.iter_segments()):
        if segment["p_type"] == "PT_GNU_STACK":
            changed[elf["e_phoff"] + at * elf["e_phentsize"] + _SEGMENT_FLAGS_AT] &= ~_EXECUTABLE
    return bytes(changed)


def _finished(
    out: bytearray, loaded: list[_Section], symtab: Sequence[Symbol] | None, packed: bytes | None
) -> bytes:
    def append(data: bytes) -> int:
        out.extend(bytes(-len(out) % _WORD) + data)
        return len(out) - len(data)

    def add(
        name: str, kind: int, data: bytes, link: int = 0, info: int = 0, entry: int = 0
    ) -> None:
        sections.append((name, [kind, 0, 0, append(data), len(data), link, info, _WORD, entry]))

    sections = list(loaded)
    if packed is not None:
        add(".gnu_debugdata", _PROGBITS, packed)
    if symtab is not None:
        # Local symbols come first, after the null one.
        ordered = sorted(symtab, key=lambda each: each.info >> 4 != 0)
        local = 1 + sum(not each.info >> 4 for each in ordered)
        names, offsets = _string_table([each.name for each in ordered])
        entries = (SYMBOL.pack(at, *each[1:]) for at, each in zip(offsets, ordered, strict=True))
        data = bytes(SYMBOL.size) + b"".join(entries)
        add(".symtab", _SYMTAB, data, len(sections) + 1, local, SYMBOL.size)
        add(".strtab", _STRTAB, names)
    titles, offsets = _string_table([*(name for name, _ in sections[1:]), ".shstrtab"])
    add(".shstrtab", _STRTAB, titles)
    headers = (_SECTION.pack(at, *x[1]) for at, x in zip([0, *offsets], sections, strict=True))
    struct.pack_into("<Q", out, _TABLES_AT + _WORD, append(b"".join(headers)))
    struct.pack_into("<HH", out, _SECTION_COUNT_AT, len(sections), len(sections) - 1)
    return bytes(out)


def _string_table(names: Sequence[str]) -> tuple[bytes, list[int]]:
    table, offsets = bytearray(1), []
    for name in names:
        offsets.append(len(table))
        table += name.encode("latin-1") + b"\0"
    return bytes(table), offsets
