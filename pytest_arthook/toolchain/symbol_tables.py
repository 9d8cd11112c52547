"""The names in a 64-bit library's symbol tables, read quickly enough for a libart's 30,000."""

import io
import lzma
import re
import struct
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from pytest_arthook.toolchain.mangling import is_prefix

MAX_DEBUGDATA_BYTES = 64 * 2**20
SYMBOL = struct.Struct("<IBBHQQ")
ABIS = {"EM_AARCH64": "arm64-v8a", "EM_X86_64": "x86_64", "EM_RISCV": "riscv64"}
# After a dot come the compiler's additions. With these, the symbol is only a piece of a function.
_PIECE = re.compile(r"\.(cold|part)\b")


class Table(str, Enum):
    DYNSYM = "dynsym"
    SYMTAB = "symtab"
    DEBUGDATA = "debugdata"

    @property
    def section(self) -> str:
        return ".gnu_debugdata" if self is Table.DEBUGDATA else f".{self.value}"


class Listing(NamedTuple):
    """One name in one table."""

    table: Table
    symbol: str

    @property
    def bare(self) -> str:
        """With no suffix such as `.llvm.456`."""
        return self.symbol.partition(".")[0]


class Symbol(NamedTuple):
    name: str
    info: int
    other: int
    section: int
    value: int
    size: int


class BadLibrary(ValueError):
    """Its text goes after the name of the file."""


class SymbolTables:
    def __init__(self, names: Mapping[Table, Iterable[str]], abi: str | None = None) -> None:
        """Only the tables that the library has are among the keys."""
        self.names = {table: sorted(names[table]) for table in Table if table in names}
        self.abi = abi

    @property
    def local_table(self) -> Table | None:
        """The one in which a resolver would look for what is not exported."""
        return next((each for each in self.names if each is not Table.DYNSYM), None)

    def stretch(self, table: Table, start: str) -> list[str]:
        """The names in one table that start so."""
        names = self.names[table]
        return names[bisect_left(names, start) : bisect_left(names, start + "\uffff")]

    def starting_with(self, start: str) -> list[Listing]:
        return [Listing(table, x) for table in self.names for x in self.stretch(table, start)]

    def containing(self, part: str) -> list[str]:
        return [x.partition(".")[0] for names in self.names.values() for x in names if part in x]

    def listings_of(self, name: str) -> list[Listing]:
        """Those that a resolver could take for this name, or for this prefix."""
        found = [x for x in self.starting_with(name) if not _PIECE.search(x.symbol, len(name))]
        whole = [each for each in found if name in (each.bare, each.symbol)]
        return whole or (found if found and is_prefix(name) else [])


def read_tables(data: bytes) -> SymbolTables:
    try:
        elf = open_elf(data)
        if elf.elfclass != 64 or elf["e_machine"] not in ABIS:
            raise BadLibrary(
                f"is for another ABI ({elf.elfclass}-bit {elf.get_machine_arch()}). "
                "Only a 64-bit library can be read, so take the one from lib64"
            )
        names = {}
        for table in Table:
            if (section := elf.get_section_by_name(table.section)) is None:
                continue
            if table is Table.DEBUGDATA:
                section = open_elf(_unpacked(section.data())).get_section_by_name(".symtab")
            if section is not None:
                names[table] = _defined(section)
        return SymbolTables(names, ABIS[elf["e_machine"]])
    except BadLibrary:
        raise
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception as error:
        raise BadLibrary(f"is damaged: {error}") from error


def open_elf(data: bytes) -> Any:
    from elftools.elf.elffile import ELFFile

    # The section headers come last, so a file that was cut has lost them.
    if data[4:5] == b"\2":
        start, count = struct.unpack_from("<40xQ12xH", data.ljust(64, b"\xff"))
        if start + 64 * count > len(data):
            raise BadLibrary(f"is cut short: it ends after {len(data):,} bytes")
        if not count:
            raise BadLibrary("has no section headers, as a copy from memory has none")
    return ELFFile(io.BytesIO(data))


def symbols_in(section: Any) -> list[Symbol]:
    """Every entry, so that its place in the list is its index."""
    text = section.stringtable.data().decode("latin-1")
    entries = SYMBOL.iter_unpack(section.data())
    return [Symbol(text[at : text.index("\0", at)], *rest) for at, *rest in entries]


def _defined(section: Any) -> list[str]:
    text = section.stringtable.data().decode("latin-1")
    entries = islice(SYMBOL.iter_unpack(section.data()), 1, None)
    return [text[at : text.index("\0", at)] for at, _, _, home, _, _ in entries if home and at]


def _unpacked(packed: bytes) -> bytes:
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ)
    data = unpacker.decompress(packed, MAX_DEBUGDATA_BYTES)
    if not unpacker.eof:
        raise BadLibrary(
            f"has a .gnu_debugdata that is cut short or over {MAX_DEBUGDATA_BYTES:,} bytes"
        )
    return data
