"""Gives a stripped 64-bit library a symbol table again."""

import struct
from collections.abc import Sequence
from pathlib import Path

from pytest_arthook.lab.elf_writer import with_tables
from pytest_arthook.toolchain.symbol_tables import Symbol, open_elf, symbols_in

# As in art10/phone_names.cc, which fills the slots.
PAGE_BYTES = 4096
SLOT_BYTES = 32
_RELOCATION = struct.Struct("<QQq")
_WORD = 8
_LOCAL_FUNCTION = 2
# The offset of p_memsz in a segment's header.
_MEMORY_SIZE_AT = 40
# A function whose end is not known gets its first instruction, as readers skip a size of 0.
_MIN_SIZE = 4


class StrippedLibrary:
    def __init__(self, path: Path) -> None:
        original = path.read_bytes()
        self._bytes = bytearray(original)
        self._elf = open_elf(original)
        self._added: list[Symbol] = []
        relocations = _RELOCATION.iter_unpack(self._elf.get_section_by_name(".rela.dyn").data())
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
        exported = symbols_in(self._elf.get_section_by_name(".dynsym"))[1:]
        path.write_bytes(with_tables(bytes(self._bytes), [*self._added, *exported]))

    def _add(self, name: str, section: str, address: int, size: int) -> None:
        index = self._elf.get_section_index(section)
        self._added.append(Symbol(name, _LOCAL_FUNCTION, 0, index, address, size))
