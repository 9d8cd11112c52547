"""Names and tables, with no VM."""

import pytest

from pytest_arthook.forecast.matching import are_kin, likeness_note, match_names
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.forecast.untried import add_untried
from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.lab.exports import disguised
from pytest_arthook.results.result import Result
from pytest_arthook.toolchain.mangling import has_internal_linkage
from pytest_arthook.toolchain.symbol_tables import SymbolTables, Table

TRIM, STATIC = "_ZN3art2gc4Heap4TrimEi", "_ZN3artL6ShortyEv"
GUARD = "_ZN3art2gc4Heap24IncrementDisableMovingGCEPNS_6ThreadE"


def tables(**names):
    return SymbolTables({Table(table): each for table, each in names.items()})


def match(name, art, *others, wanted=()):
    return match_names([name, *wanted], art, [*others, art])[0]


@pytest.mark.parametrize(
    ("name", "symbol", "is_found"),
    [
        (TRIM, TRIM, True),
        (TRIM, f"{TRIM}.__uniq.123", True),
        (TRIM, f"{TRIM}.__uniq.123.llvm.456", True),
        (TRIM[:-1], TRIM, True),
        ("_ZN3art2gc4Heap4Trim", TRIM, True),
        # It has gained a parameter.
        (TRIM, f"{TRIM}b", False),
        (TRIM, f"{TRIM}.cold.1", False),
        ("art_quick_invoke_stub", "art_quick_invoke_stub_internal", False),
    ],
)
def test_what_a_name_matches(name, symbol, is_found):
    found = match(name, tables(dynsym=[], debugdata=[symbol]))

    assert (found.table, found.symbol) == (("debugdata", symbol) if is_found else (None, None))


@pytest.mark.parametrize(
    ("there", "nearest"),
    [
        ([GUARD, f"{TRIM}b.llvm.1"], f"{TRIM}b"),
        ([GUARD, "_ZN3art6Thread4TrimEv"], "_ZN3art6Thread4TrimEv"),
        ([GUARD, "_ZN3art2gc4Heap5TrimsEi"], "_ZN3art2gc4Heap5TrimsEi"),
        (["main"], None),
    ],
)
def test_the_nearest_name(there, nearest):
    assert match(TRIM, tables(dynsym=there)).nearest == nearest


def test_a_misspelt_name():
    misspelt, art = GUARD.replace("24", "22"), tables(dynsym=[GUARD])

    assert f"is misspelt: no ART at hand has it, but one has {GUARD}" in likeness_note(
        match(misspelt, art)
    )
    assert "or is of another Android" in likeness_note(match(f"{GUARD}b", art))
    # It is one of two spellings, or another ART has it, or it is like none.
    assert likeness_note(match(f"{GUARD}b", art, wanted=[GUARD])) is None
    assert likeness_note(match(f"{GUARD}b", art, tables(dynsym=[f"{GUARD}b"]))) is None
    assert likeness_note(match(TRIM, art)) is None


def test_kin():
    assert are_kin(TRIM, GUARD)
    assert are_kin("_ZN3art1A21InitializeMethodsCodeEv", "_ZN3art1B23ReinitializeMethodsCodeEv")
    assert not are_kin(TRIM, "_ZN3art7Runtime9instance_E")
    assert not are_kin("_ZN3art5FirstC1Ev", "_ZN3art6SecondC1Ev")


def test_internal_linkage():
    assert has_internal_linkage(STATIC)
    assert has_internal_linkage("_ZN3art12_GLOBAL__N_14WalkEv")
    assert not has_internal_linkage(TRIM)
    assert not has_internal_linkage("art_quick_invoke_stub")


def test_a_disguise_keeps_the_hash():
    def gnu_hash(name):
        return sum(ord(letter) * 33**at for at, letter in enumerate(reversed(name)))

    assert disguised(TRIM) != TRIM
    assert gnu_hash(disguised(TRIM)) == gnu_hash(TRIM)


def test_two_arts_that_differ_only_in_their_suffixes_share_their_trials():
    lab = tables(dynsym=[TRIM], symtab=[TRIM, STATIC])
    first, second = (tables(dynsym=[], debugdata=[f"{STATIC}.__uniq.{x}"]) for x in (12, 34))

    one, other = (Mimicry(lab, each, [TRIM, STATIC]) for each in (first, second))

    assert one.lost == [TRIM]
    assert one.with_its_tables() == other.with_its_tables() != Alteration()
    assert Mimicry(lab, lab, [TRIM, STATIC]).with_its_tables() == Alteration()


def test_a_name_that_came_after_the_lab_and_has_gone_again():
    came = "_ZN3art7Runtime4CameEv"
    names = [TRIM, GUARD, came]
    lab, middle, newest = (tables(dynsym=x) for x in ([TRIM, GUARD], [GUARD, came], []))

    def doubts(art, *others):
        result = Result("symbols", art_names=match_names(names, art, [lab]))
        add_untried(result, Mimicry(lab, art, names), others, "lab")
        assert "names that lab lacks too were not tried (1)" in result.notes[0]
        return result.doubts

    assert "Came() is in an older ART" in doubts(newest, middle)[0]
    assert doubts(newest) == doubts(lab, middle) == []
