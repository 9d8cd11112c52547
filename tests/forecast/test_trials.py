"""What a trial makes of its runs, which are made up here."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect
from pytest_arthook.results.result import Result, Scope
from pytest_arthook.scenarios import trials
from pytest_arthook.scenarios.sweep_evidence import WHY_UNPROVEN
from pytest_arthook.scenarios.trials import PLAIN, UNALTERED, Trials
from pytest_arthook.toolchain.symbol_tables import Listing, SymbolTables, Table

NAME, LONGER = "_ZN3art4Heap4TrimEi", "_ZN3art6Thread5SleepEib"
HIDDEN = UNALTERED.without([NAME])
CRASH = Finding(Ending(Outcome.CRASHED), "static", "a case")


def crashing(*sites):
    window = SimpleNamespace(stage="call", rival="gc", sites=sites) if sites else None
    return Result("a", [replace(CRASH, window=window)])


def unreached(is_rare):
    pause = SimpleNamespace(pause=SimpleNamespace(is_rare=is_rare), effect=Effect.NOT_REACHED)
    return Result("a", doubts=[WHY_UNPROVEN[Effect.NOT_REACHED]], path=[pause])


@pytest.fixture
def trial_of(monkeypatch):
    """Each of `altered` is the result of one attempt."""
    tables = SymbolTables({Table.DYNSYM: [NAME, LONGER]})
    monkeypatch.setattr(trials, "tables_of", lambda device: tables)
    monkeypatch.setattr(Finding, "title", "a fault")

    def run(unaltered, *altered, lookups=(), alteration=HIDDEN):
        def made_up(self, order):
            result = unaltered if order[0] == UNALTERED else altered[order[2]]
            return trials._Run([result], frozenset(lookups))

        monkeypatch.setattr(Trials, "_run", made_up)
        run.trials = Trials(SimpleNamespace(device=None), None, None)
        return run.trials.one(alteration, PLAIN[:1])

    return run


@pytest.mark.parametrize(
    ("results", "faults", "doubt"),
    [
        ([Result("a"), Result("a")], 0, ""),
        ([Result("a"), crashing(), crashing()], 1, ""),
        ([crashing(), crashing()], 0, ""),
        ([crashing(1, 2), crashing(4), crashing(4)], 1, ""),
        ([Result("a"), crashing(), Result("a")], 0, "in one run of two"),
        ([crashing(1, 2), crashing(1, 2, 3), crashing(1, 2, 3)], 0, "of its own grew"),
        ([Result("a"), Result("a", doubts=["unmoved"])], 0, "unmoved"),
        ([Result("a"), Result("a", skip_reason="it cannot hook")], 0, "it cannot hook"),
        ([Result("a"), Result("a", scope=Scope(left_out={"native"}))], 0, "a part of a"),
        ([Result("a"), unreached(is_rare=True)], 0, ""),
        ([Result("a"), unreached(is_rare=False)], 0, "not reached"),
        ([Result("a", skip_reason="no JIT")] * 2, 0, ""),
        ([Result("a", skip_reason="no site", path=[])] * 2, 0, "no site"),
    ],
)
def test_what_is_put_down_to_the_alteration(trial_of, results, faults, doubt):
    trial = trial_of(*results)

    assert (len(trial.faults), len(trial.doubts)) == (faults, bool(doubt))
    assert doubt in "".join(trial.doubts)


def test_a_match_with_the_start_of_a_suffixed_name_is_no_proof(trial_of):
    suffixed = HIDDEN.listing(NAME, [Listing(Table.DEBUGDATA, f"{NAME}.llvm.1")])

    trial = trial_of(Result("a"), Result("a"), lookups=[f"<{NAME}"], alteration=suffixed)

    assert (trial.found, trial.perhaps_found) == (set(), {NAME})


def test_names_and_prefixes_that_show_only_as_it_runs(trial_of):
    lookups = [f"={NAME}", f"<{LONGER[:-1]}", "=libart.so"]
    trial = trial_of(Result("a"), Result("a"), lookups=lookups)

    names = trial_of.trials.with_names_seen([LONGER[:-1]], trial)

    assert names == [NAME, LONGER[:-1]]
    assert [each.symbol for each in trial_of.trials.tables.listings_of(names[1])] == [LONGER]
