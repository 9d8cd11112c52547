"""Says what is known of the names that no trial can hide, as the lab's ART lacks them too."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_arthook.forecast.matching import are_kin
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.results.result import Result
from pytest_arthook.toolchain.symbol_tables import SymbolTables


def add_untried(result: Result, mimicry: Mimicry, others: Sequence[SymbolTables], lab: str) -> None:
    rows = result.art_names or []
    missing = [each for each in rows if not (each.table or each.is_on_lab)]
    if missing:
        result.notes.append(
            f"names that {lab} lacks too were not tried ({len(missing)}). If the build needs one "
            "of them on a later Android, only a newer lab can show it: name one with --device"
        )
    # An ART that has lost no more than this one has is taken to be the older.
    lost = set(mimicry.lost)
    older = [x for x in others if lost and lost.issuperset(replace(mimicry, art=x).lost)]
    for each in missing:
        has_successor = any(
            x.table and not x.is_on_lab and are_kin(x.name, each.name) for x in rows
        )
        if not has_successor and any(other.listings_of(each.name) for other in older):
            result.doubt(
                f"{each.demangled} is in an older ART and not in this one, and {lab} cannot try it"
            )
