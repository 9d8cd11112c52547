"""Looks for a build's names in an ART. Nothing here runs."""

from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.results.art_names import ArtName
from pytest_arthook.toolchain.mangling import function_of, split_name
from pytest_arthook.toolchain.symbol_tables import SymbolTables

MAX_SLIPS = 2
# The share of their letters that the names of two functions have in common, if they are kin.
MIN_LIKENESS = 0.75


def match_names(
    names: Collection[str], art: SymbolTables, at_hand: Sequence[SymbolTables]
) -> list[ArtName]:
    """The first at hand is the lab's."""
    matched = [ArtName(each, is_on_lab=bool(at_hand[0].listings_of(each))) for each in names]
    for each in matched:
        if listings := art.listings_of(each.name):
            each.table, each.symbol = listings[0].table.value, listings[0].symbol
            continue
        each.nearest = _nearest(each.name, art)
        if not any(other.listings_of(each.name) for other in at_hand):
            twins = (_twin(each.name, other) for other in (art, *at_hand))
            each.very_like = next((x for x in twins if x and x not in names), None)
    return matched


def are_kin(first: str, second: str) -> bool:
    """Two members of one class, or two functions with much the same name."""
    one, other = function_of(first), function_of(second)
    if len(one) > 2 and one[:-1] == other[:-1]:
        return True
    one, other = (x[:-1] if x[-1] in ("C", "D") else x for x in (one, other))
    return Indel.normalized_similarity(one[-1], other[-1]) >= MIN_LIKENESS


def likeness_note(name: ArtName) -> str | None:
    if name.very_like is None:
        return None
    # No compiler ever wrote a name that cannot be demangled.
    is_malformed = name.name.startswith("_Z") and name.demangled == name.name
    fault = "is misspelt" if is_malformed else "is misspelt, or is of another Android"
    right = f"{name.very_like} ({demangle(name.very_like)})"
    return f"{name.name} {fault}: no ART at hand has it, but one has {right}"


def _nearest(name: str, art: SymbolTables) -> str | None:
    """Another spelling of the function, or else the most similar name in the nearest scope."""
    words, rest = split_name(name)
    head = name[: len(name) - len(rest)]
    same = [each.bare for each in art.starting_with(head)]
    if same := same or art.containing(f"{len(words[-1])}{words[-1]}E"):
        return _closest(name, same)
    for count in range(len(words) - 1, -1, -1):
        scope = "".join(f"{len(each)}{each}" for each in words[:count])
        starts = [f"_ZN{scope}", f"_ZNK{scope}"] if name.startswith("_Z") else [name[:3]]
        if others := [
            x for start in starts for table in art.names for x in art.stretch(table, start)
        ]:
            heads = [each[: len(head) + MAX_SLIPS] for each in others]
            best = _closest(head, heads)
            return _closest(name, [x for x in others if x.startswith(best)]).partition(".")[0]
    return None


def _closest(text: str, others: Sequence[str]) -> str:
    return others[process.extract(text, others, scorer=Indel.distance, limit=1)[0][2]]


def _twin(name: str, art: SymbolTables) -> str | None:
    for names in art.names.values():
        if twin := process.extractOne(
            name, names, scorer=Levenshtein.distance, score_cutoff=MAX_SLIPS
        ):
            return str(twin[0])
    return None
