"""Gives a stripped 64-bit library a symbol table again."""

import io
import struct
from collections.abc import Sequence
from pathlib import Path

# As in art10/phone_names.cc, which fills the slots.
PAGE_BYTES = 4096
SLOT_BYTES = 32
_SYMBOL = struct.Struct("<IBBHQQ")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_RELOCATION = struct.Struct("<QQq")
_WORD = 8
_LOCAL_FUNCTION, _SYMTAB, _STRTAB = 2, 2, 3
# Offsets of e_shoff, e_shnum and p_memsz in their headers.
_SECTIONS_AT, _SECTION_COUNT_AT, _MEMORY_SIZE_AT = 40, 60, 40
# A function whose end is not known gets its first instruction, as readers skip a size of 0.
_MIN_SIZE = 4


class StrippedLibrary:
    def __init__(self, path: Path) -> None:
        from elftools.elf.elffile import ELFFile

        original = path.read_bytes()
        self._bytes = bytearray(original)
        self._elf = ELFFile(io.BytesIO(original))
        self._sections = {each.name: each for each in self._elf.iter_sections()}
        self._names = bytearray(self._sections[".dynstr"].data())
        self._added = b""
        relocations = _RELOCATION.iter_unpack(self._sections[".rela.dyn"].data())
        self._pointers = {at: to for at, info, to in relocations if not info >> 32}

    def add_function(self, name: str, address: int) -> None:
        self._add(name, ".text", address, _MIN_SIZE)

    def add_slots(self, names: Sequence[str]) -> None:
        """Adds a page of zeros to the end of the library's memory, with a slot for each name."""
        segments = enumerate(self._elf.iter_segments())
        number, last = [(n, each) for n, each in segments if each["p_type"] == "PT_LOAD"][-1]
        page = -(-(last["p_vaddr"] + last["p_memsz"]) // PAGE_BYTES) * PAGE_BYTES
        at = self._elf["e_phoff"] + number * self._elf["e_phentsize"] + _MEMORY_SIZE_AT
        struct.pack_into("<Q", self._bytes, at, page + PAGE_BYTES - last["p_vaddr"])
        for slot, name in enumerate(names):
            self._add(name, ".bss", page + slot * SLOT_BYTES, SLOT_BYTES)

    def jni_table(self, methods: Sequence[str]) -> list[int]:
        """The functions of the one JNINativeMethod array with these names, or else none."""
        names = [f"{method}\0".encode() for method in methods]
        starts = [
            start
            for start, first in self._pointers.items()
            if names
            and self._bytes.startswith(names[0], first)
            and all(
                self._bytes.startswith(name, self._pointers.get(start + 3 * _WORD * row, 0))
                for row, name in enumerate(names)
            )
        ]
        if len(starts) != 1:
            return []
        return [
            self._pointers.get(starts[0] + (3 * row + 2) * _WORD, 0) for row in range(len(names))
        ]

    def write(self, path: Path) -> None:
        def append(data: bytes | bytearray) -> tuple[int, int]:
            out.extend(bytes(-len(out) % _WORD) + data)
            return len(out) - len(data), len(data)

        out, count = self._bytes.copy(), self._elf["e_shnum"]
        headers = out[self._elf["e_shoff"] :][: count * _SECTION.size]
        # Local symbols come first, after the null one.
        exported = self._sections[".dynsym"]
        symbols = append(bytes(_SYMBOL.size) + self._added + exported.data()[_SYMBOL.size :])
        local = len(self._added) // _SYMBOL.size + exported["sh_info"]
        titles = self._sections[".shstrtab"].data()
        headers += _SECTION.pack(
            len(titles), _SYMTAB, 0, 0, *symbols, count + 1, local, _WORD, _SYMBOL.size
        )
        titles += b".symtab\0"
        headers += _SECTION.pack(len(titles), _STRTAB, 0, 0, *append(self._names), 0, 0, 1, 0)
        at = self._elf["e_shstrndx"] * _SECTION.size
        old = _SECTION.unpack_from(headers, at)
        _SECTION.pack_into(headers, at, *old[:4], *append(titles + b".strtab\0"), *old[6:])
        struct.pack_into("<Q", out, _SECTIONS_AT, append(headers)[0])
        struct.pack_into("<H", out, _SECTION_COUNT_AT, count + 2)
        path.write_bytes(out)

    def _add(self, name: str, section: str, address: int, size: int) -> None:
        index = self._elf.get_section_index(section)
        self._added += _SYMBOL.pack(len(self._names), _LOCAL_FUNCTION, 0, index, address, size)
        self._names += f"{name}\0".encode()
