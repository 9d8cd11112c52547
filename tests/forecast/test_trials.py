"""What a trial makes of its runs, which are made up here."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Section
from pytest_arthook.results.result import Result, Scope
from pytest_arthook.results.rivals import Rival, Stage
from pytest_arthook.scenarios import trials
from pytest_arthook.scenarios.sweep_evidence import WHY_UNPROVEN
from pytest_arthook.scenarios.trial_parts import ONE_CALL, START, Part, pauses_at
from pytest_arthook.scenarios.trials import UNALTERED, Trials
from pytest_arthook.toolchain.symbol_tables import Listing, SymbolTables, Table

NAME, LONGER = "_ZN3art4Heap4TrimEi", "_ZN3art6Thread5SleepEib"
HIDDEN = UNALTERED.without([NAME])
CRASH = Finding(Ending(Outcome.CRASHED), "static", "a case")
CALLS = Section("static", Stage.CALL, Rival.GC)
SWEEP = Part(rivals=(Rival.GC,))


def crashing(*sites, outcome=Outcome.CRASHED):
    lead = SimpleNamespace(line=SimpleNamespace(section=CALLS))
    window = SimpleNamespace(lead=lead, sites=sites) if sites else None
    return Result("a", [replace(CRASH, ending=Ending(outcome), window=window)])


def hanging(*sites):
    return crashing(*sites, outcome=Outcome.HUNG)


def unreached(is_rare):
    pause = SimpleNamespace(pause=SimpleNamespace(is_rare=is_rare), effect=Effect.NOT_REACHED)
    return Result("a", doubts=[WHY_UNPROVEN[Effect.NOT_REACHED]], path=[pause])


@pytest.fixture
def trial_of(monkeypatch):
    """Each of `altered` is the result of one attempt."""
    tables = SymbolTables({Table.DYNSYM: [NAME, LONGER]})
    monkeypatch.setattr(trials, "tables_of", lambda device: tables)
    monkeypatch.setattr(Finding, "title", "a fault")

    def run(unaltered, *altered, lookups=(), alteration=HIDDEN, part=START):
        def made_up(self, order):
            run.orders.append(order)
            result = unaltered if order[0] == UNALTERED else altered[order[2]]
            return trials._Run([result], frozenset(lookups))

        monkeypatch.setattr(Trials, "_run", made_up)
        run.orders = []
        run.trials = Trials(SimpleNamespace(device=None), None, None)
        return run.trials.one(alteration, [[part]])

    return run


@pytest.mark.parametrize(
    ("results", "faults", "doubt"),
    [
        ([Result("a"), Result("a")], 0, ""),
        ([Result("a"), crashing(), crashing()], 1, ""),
        ([crashing(), crashing()], 0, ""),
        ([crashing(1, 2), hanging(4), hanging(4)], 1, ""),
        ([crashing(1, 2), crashing(4), crashing(4)], 0, "of its own grew"),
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


def sweep_at(*sites):
    return replace(SWEEP, only=frozenset((CALLS, each) for each in sites))


def test_a_sweep_is_repeated_only_where_it_failed(trial_of):
    own, new = crashing(1, 2), hanging(7)
    both = Result("a", own.findings + new.findings)

    trial = trial_of(own, both, new, part=SWEEP)

    assert trial_of.orders == [
        (HIDDEN, SWEEP, 0),
        (UNALTERED, sweep_at(1, 2, 7), 0),
        (UNALTERED, sweep_at(7), 1),
        (HIDDEN, sweep_at(7), 1),
    ]
    assert (trial.faults, trial.failed_parts) == (new.findings, [sweep_at(7)])


def test_only_the_scenario_that_failed_is_repeated(trial_of):
    both = Part(("a", "b"))

    trial = trial_of(Result("a"), crashing(), crashing(), part=both)

    assert [part for _, part, _ in trial_of.orders] == [both, both, Part(("a",)), Part(("a",))]
    assert trial.failed_parts == [Part(("a",))]


def test_a_sweep_that_failed_in_no_window_is_repeated_whole(trial_of):
    trial = trial_of(Result("a"), crashing(), crashing(), part=SWEEP)

    assert {part for _, part, _ in trial_of.orders} == {SWEEP}
    assert trial.failed_parts == [SWEEP]


@pytest.mark.parametrize(("swept", "doubts"), [({CALLS}, 0), (set(), 1)])
def test_a_sweep_that_skipped_something_is_set_beside_a_survey(trial_of, swept, doubts):
    altered = Result("a", notes=["skipped a race"], scope=Scope(swept))

    trial = trial_of(Result("a", scope=Scope({CALLS})), altered, part=SWEEP)

    assert trial_of.orders == [(HIDDEN, SWEEP, 0), (UNALTERED, sweep_at(), 0)]
    assert len(trial.doubts) == doubts


def test_a_cut_down_sweep_keeps_some_steady_sites_between_its_places():
    def pauses(section):
        line = SimpleNamespace(section=section)
        return [SimpleNamespace(line=line, site=x, is_rare=x in (3, 9)) for x in range(12)]

    calls, installs = pauses(CALLS), pauses(CALLS._replace(stage=Stage.INSTALL))

    chosen = pauses_at(sweep_at(1, 9).only, [*installs, *calls])

    assert list(chosen) == [calls[each] for each in (1, 2, 4, 5, 6, 9)]


@pytest.mark.parametrize(
    ("result", "parts"), [(Result("a"), [ONE_CALL, START]), (crashing(), [ONE_CALL])]
)
def test_a_build_that_cannot_hook_is_spared_the_cases(trial_of, result, parts):
    trial_of(Result("a"), result, lookups=[f"={LONGER}"], alteration=UNALTERED)
    trial_of.orders.clear()

    [seen] = trial_of.trials.lookups_at_start([HIDDEN])

    assert [part for _, part, _ in trial_of.orders] == parts
    assert seen.found == {LONGER}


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
