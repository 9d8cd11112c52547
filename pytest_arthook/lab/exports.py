"""Edits a library's exports in place, so that the loader's hash table stays right."""

import struct
from collections.abc import Callable
from functools import reduce

from pytest_arthook.core.errors import LabError
from pytest_arthook.toolchain.symbol_tables import SYMBOL, Symbol, open_elf, symbols_in

_GLOBAL = 0x10
_LAST_IN_CHAIN = 1
_RELOCATION = struct.Struct("<12xI8x")


def disguised(name: str) -> str:
    """Another name of the same length and the same GNU hash, which multiplies by 33."""
    return chr(ord(name[0]) + 1) + chr(ord(name[1]) - 33) + name[2:]


class Exports:
    """The tables cannot grow, so a new export takes the entry of one that nothing uses."""

    def __init__(self, library: bytearray, is_imported: Callable[[str], bool]) -> None:
        elf = open_elf(bytes(library))
        table = elf.get_section_by_name(".dynsym")
        self._library, self._is_imported = library, is_imported
        self._symbols = symbols_in(table)
        self._entries_at, self._names_at = table["sh_offset"], table.stringtable["sh_offset"]
        self._name_offsets = [each[0] for each in SYMBOL.iter_unpack(table.data())]
        self._hashes_at = elf.get_section_by_name(".gnu.hash")["sh_offset"]
        self._taken = {
            index
            for section in elf.iter_sections("SHT_RELA")
            for (index,) in _RELOCATION.iter_unpack(section.data())
        }

    def add(self, symbol: Symbol) -> None:
        name, library = symbol.name.encode("latin-1"), self._library
        hashed = reduce(lambda total, byte: (total * 33 + byte) % 2**32, name, 5381)
        buckets, first, words, shift = struct.unpack_from("<4I", library, self._hashes_at)
        filter_at = self._hashes_at + 16
        bucket_at = filter_at + 8 * words + 4 * (hashed % buckets)
        chains_at = filter_at + 8 * words + 4 * (buckets - first)
        [start] = struct.unpack_from("<I", library, bucket_at)
        index = self._spare_entry(len(name), range(first, len(self._symbols)), start)
        at = self._name_offsets[index]
        library[self._names_at + at : self._names_at + at + len(name) + 1] = name + b"\0"
        entry = (at, _GLOBAL | symbol.info & 0xF, 0, *symbol[3:])
        SYMBOL.pack_into(library, self._entries_at + index * SYMBOL.size, *entry)
        is_last = library[chains_at + 4 * index] & _LAST_IN_CHAIN
        struct.pack_into("<I", library, chains_at + 4 * index, hashed & ~_LAST_IN_CHAIN | is_last)
        # The bucket's chain is made to run on through its neighbours', as far as that entry.
        low, high = sorted((start or index, index))
        struct.pack_into("<I", library, bucket_at, low)
        for between in range(low, high):
            library[chains_at + 4 * between] &= ~_LAST_IN_CHAIN
        for bit in (hashed % 64, (hashed >> shift) % 64):
            library[filter_at + 8 * (hashed // 64 % words) + bit // 8] |= 1 << bit % 8

    def _spare_entry(self, length: int, hashed: range, near: int) -> int:
        for index in sorted(hashed, key=lambda each: abs(each - near)):
            name, at = self._symbols[index].name, self._name_offsets[index]
            if index in self._taken or len(name) < length:
                continue
            # A linker may store one name as the tail of another.
            is_shared = self._library[self._names_at + at - 1] or any(
                at < other <= at + length for other in self._name_offsets
            )
            if not is_shared and not self._is_imported(name):
                self._taken.add(index)
                return index
        raise LabError(f"the lab's libart has no room to export a name of {length} characters")
