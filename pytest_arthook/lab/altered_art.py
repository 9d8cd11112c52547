"""A lab's ART with other symbol tables. Its code is the same, and only a resolver can tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.lab.elf_writer import with_tables
from pytest_arthook.lab.exports import Exports, disguised
from pytest_arthook.lab.image import image
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.toolchain.symbol_tables import Listing, Symbol, Table, open_elf, symbols_in

_FUNCTION, _SECTION, _FILE = 2, 3, 4


@dataclass(frozen=True)
class Alteration:
    # Where the symbols that are not exported go. With None, they go nowhere.
    local_table: Table | None = Table.SYMTAB
    # The lab's symbols that are taken out of every table.
    removed: frozenset[str] = frozenset()
    # Each is a symbol of the lab's, and a listing that is given its address.
    added: frozenset[tuple[str, Listing]] = frozenset()

    def without(self, symbols: Iterable[str]) -> "Alteration":
        gone = frozenset(symbols)
        added = frozenset(each for each in self.added if each[1].symbol not in gone)
        return Alteration(self.local_table, self.removed | gone, added)

    def listing(self, symbol: str, listings: Iterable[Listing]) -> "Alteration":
        added = self.added | {(symbol, each) for each in listings}
        return Alteration(self.local_table, self.removed, added)


def libart_of(spec: LabSpec) -> Path:
    return image(spec) / spec.art.apex[1:] / "lib64/libart.so"


def altered_files(spec: LabSpec, change: Alteration) -> dict[Path, bytes]:
    """New contents for libart, and for the files of the lab's image that import a hidden name."""
    libart = libart_of(spec)
    files = (each for each in libart.parents[1].rglob("*") if each.is_file())
    others = {x: x.read_bytes() for x in files if not x.is_symlink() and x != libart}
    original = libart.read_bytes()
    elf = open_elf(original)
    exported, every = (
        _by_name(symbols_in(elf.get_section_by_name(x))) for x in (".dynsym", ".symtab")
    )
    added: dict[Table, dict[str, Symbol]] = {table: {} for table in Table}
    for symbol, (table, name) in sorted(change.added):
        added[table][name] = every[symbol]._replace(name=name)

    # ART's libraries still have to find what they import, so for them it is only renamed.
    hidden = (change.removed & exported.keys()) - added[Table.DYNSYM].keys()
    library = bytearray(_disguise(original, hidden))
    if new := [each for name, each in added[Table.DYNSYM].items() if name not in exported]:
        used = {name for name, _ in change.added} | set(map(disguised, hidden))
        exports = Exports(
            library, lambda name: name in used or any(name.encode() in x for x in others.values())
        )
        for each in new:
            exports.add(each)

    kept = {name: each for name, each in every.items() if name not in change.removed}
    if change.local_table is Table.DEBUGDATA:
        kept = {n: x for n, x in kept.items() if n not in exported and x.info & 0xF == _FUNCTION}
    symtab, debugdata = (
        [*(kept | added[table]).values()]
        if table is change.local_table
        else [*added[table].values()] or None
        for table in (Table.SYMTAB, Table.DEBUGDATA)
    )
    importers = {path: _disguise(content, hidden) for path, content in others.items()}
    return {
        libart: with_tables(bytes(library), symtab, debugdata),
        **{path: content for path, content in importers.items() if content != others[path]},
    }


def _by_name(symbols: Iterable[Symbol]) -> dict[str, Symbol]:
    """Each name once, as a resolver that sorts a table would else seem to look up those twins."""
    return {x.name: x for x in symbols if x.section and x.info & 0xF not in (_SECTION, _FILE)}


def _disguise(content: bytes, names: Iterable[str]) -> bytes:
    for name in names:
        content = content.replace(f"{name}\0".encode(), f"{disguised(name)}\0".encode())
    return content
