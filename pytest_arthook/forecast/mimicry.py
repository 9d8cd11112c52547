"""Works out the alterations that make a lab's libart look like another, to one build."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.toolchain.symbol_tables import Listing, SymbolTables, Table


@dataclass(frozen=True)
class Mimicry:
    lab: SymbolTables
    art: SymbolTables
    names: Collection[str]

    @property
    def lost(self) -> list[str]:
        return [x for x in self.names if self.lab.listings_of(x) and not self.art.listings_of(x)]

    @property
    def kept(self) -> list[str]:
        return [x for x in self.names if self.lab.listings_of(x) and self.art.listings_of(x)]

    def successors_of(self, name: str) -> list[str]:
        """What the build might find in its place: each new name, and any that starts with it."""
        gained = [x for x in self.names if self.art.listings_of(x) and not self.lab.listings_of(x)]
        longer = (each.bare for each in self.art.starting_with(name))
        return list(dict.fromkeys([*gained, *(each for each in longer if each != name)]))

    def unpacked(self) -> "Mimicry":
        """As if the other ART had a .symtab."""
        exports = self.art.names.get(Table.DYNSYM, [])
        every = [*exports, *self.art.names[Table.DEBUGDATA]]
        return replace(self, art=SymbolTables({Table.DYNSYM: exports, Table.SYMTAB: every}))

    def with_its_tables(self) -> Alteration:
        """Each name is where the other ART has it. The lost ones are still there."""
        alteration = Alteration(self.art.local_table)
        for name in self.kept:
            if self._listings_there(name) != self.lab.listings_of(name):
                alteration = self.moving(alteration, name)
        return self._exporting(alteration, self.lost)

    def with_all_exported(self) -> Alteration:
        """It has the other ART's tables, and every name where a resolver most easily finds it."""
        return self._exporting(Alteration(self.art.local_table), [*self.kept, *self.lost])

    def moving(self, alteration: Alteration, name: str) -> Alteration:
        """Puts the name in the tables in which the other ART has it, and in no other."""
        here = self.lab.listings_of(name)
        alteration, symbols = self.hiding(alteration, [name]), {x.bare: x.symbol for x in here}
        for each in self._listings_there(name):
            alteration = alteration.listing(symbols.get(each.bare, here[0].symbol), [each])
        return alteration

    def hiding(self, alteration: Alteration, names: Iterable[str]) -> Alteration:
        return alteration.without(x.symbol for name in names for x in self.lab.listings_of(name))

    def adding(self, alteration: Alteration, successor: str, name: str) -> Alteration:
        """Gives the successor the address of the lab's `name`, in the other ART's tables."""
        listings = self._listings_there(successor)
        if alteration.local_table is not self.art.local_table:
            tables = (Table.DYNSYM, Table.SYMTAB)
            listings = [Listing(table, each.bare) for each in listings for table in tables]
        return alteration.listing(self._symbol(name), listings)

    def _exporting(self, alteration: Alteration, names: Iterable[str]) -> Alteration:
        """Of no use where the other ART has a .symtab, as the lab's then serves."""
        for name in names if self.art.local_table is not Table.SYMTAB else ():
            symbol = self._symbol(name)
            tables = filter(None, (Table.DYNSYM, self.art.local_table))
            alteration = alteration.listing(symbol, (Listing(each, symbol) for each in tables))
        return alteration

    def _symbol(self, name: str) -> str:
        return self.lab.listings_of(name)[0].symbol

    def _listings_there(self, name: str) -> list[Listing]:
        """A suffix's number differs in every build of ART, and makes no difference to a trial."""
        listings = self.art.listings_of(name)
        if name.partition(".")[1]:
            return listings
        return [Listing(x.table, re.sub(r"(?<=\.)\d+", "1", x.symbol)) for x in listings]
