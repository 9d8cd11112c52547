"""The engine against simulated frameworks, with loops, rare paths, per-hook code and deaths."""

import math
import re
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_arthook.engine import planner
from pytest_arthook.engine.ledger import Attempt, Miss, Trace, Unprovoked
from pytest_arthook.engine.windows import find_windows
from pytest_arthook.results.judge import Grade, judge
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival, Stage
from pytest_arthook.scenarios.sweep_evidence import add_pauses
from tests.support.made_up import crash, native_site, seeded, site
from tests.support.simulated import Code, Simulation, straight

KINDS = {
    "plain": {},
    "a loop": {"hits": lambda round_: 5},
    "a loop that grows": {"hits": lambda round_: 1 + min(round_, 9)},
    "every 12th round": {"comes": lambda round_, _: round_ % 12 == 11},
    "a table that doubles": {"comes": lambda round_, _: round_ in (2, 4, 8, 16, 32)},
    "the first round": {"comes": lambda round_, _: round_ == 0},
    "per hook": {"is_per_hook": True},
}
NEVER_AGAIN = {"comes": lambda round_, process: process == 0}
quick = settings(seeded, max_examples=40)


@st.composite
def frameworks(draw, marks="...brAB", kinds=KINDS):
    code = []
    for at in range(draw(st.integers(1, 8))):
        kind = draw(st.sampled_from(sorted(kinds)))
        is_native = kind not in ("per hook", "the first round") and draw(st.booleans())
        where = native_site(at) if is_native else site(at)
        code.append(Code(where, draw(st.sampled_from(marks)), **kinds[kind]))
    return code


DEATHS = st.dictionaries(st.integers(1, 6), st.integers(0, 8), max_size=4)
SCOPES = st.fixed_dictionaries(
    {
        "victims": st.sampled_from([("static",), ("static", "instance")]),
        "rivals": st.sampled_from([(Rival.GC,), (Rival.CALL, Rival.HOOK)]),
        "stages": st.sampled_from([(Stage.INSTALL,), (Stage.CALL,)]),
        "exhaustive": st.booleans(),
    }
)


def everywhere(code, **more):
    return Simulation(lambda victim, step: code, **more)


def removing(code, **scope):
    """The stage with one step, so that a site has one line."""
    simulation = everywhere(code)
    return simulation, simulation.explore(stages=(Stage.REMOVE,), **scope)


def result_of(exploration):
    result = Result("simulated", path=exploration.path())
    add_pauses(result, exploration.scope)
    return result


def number_of(where):
    return where.offset if where.is_native else where.id % 1000


def windows_of(exploration):
    return [
        (each.lead.line.section, each.ending.signature, list(map(number_of, each.sites)))
        for each in find_windows(exploration.path())
    ]


@quick
@given(frameworks("...br?AB", {**KINDS, "never again": NEVER_AGAIN}), SCOPES, DEATHS)
def test_every_wanted_pause_ends_in_exactly_one_state(code, scope, deaths):
    simulation = everywhere(code, dies_in=deaths)

    exploration = simulation.explore(**scope)

    path, ledger = exploration.path(), exploration.ledger
    assert [each.pause for each in path] == simulation.wanted
    faulty = {(x.pause.line.section, x.pause.site) for x in path if x.effect.is_in_window}
    for each in path:
        attempts = [x.effect for x in ledger.about(each.pause) if isinstance(x, Attempt)]
        decisive = [x for x in attempts if x is not Effect.UNMOVED]
        if each.effect.is_proof or each.effect is Effect.FAULT:
            assert decisive == [each.effect]
        else:
            assert decisive == []
            is_in_a_window = (each.pause.line.section, each.pause.site) in faulty
            assert (each.effect is Effect.PASSED_OVER) == is_in_a_window
        assert each.effect is not Effect.NOT_RUN or ledger.of(Unprovoked)


@quick
@given(frameworks("....b?A", {**KINDS, "never again": NEVER_AGAIN}), SCOPES, DEATHS)
def test_a_pass_has_no_unproven_site(code, scope, deaths):
    exploration = everywhere(code, dies_in=deaths).explore(**scope)

    result = result_of(exploration)

    if judge(result).grade is Grade.PASSED and not find_windows(result.path):
        # Only the GC meets a first round.
        traces = exploration.ledger.of(Trace)
        counted = [x for x in traces if scope["rivals"] == (Rival.GC,) or x.rounds.name != "FIRST"]
        seen = {number_of(each) for trace in counted for each in trace.sites}
        assert {number_of(x.pause.site) for x in result.path if x.effect.is_proof} == seen
        assert all(each.effect.is_proof for each in result.path)
        assert {code[number].mark for number in seen} <= set(".b")


@quick
@given(frameworks("..b"), SCOPES)
def test_a_sound_framework_has_no_doubt_however_rare_its_paths(code, scope):
    assert result_of(everywhere(code).explore(**scope)).doubts == []


@quick
@given(frameworks())
def test_an_exhaustive_sweep_finds_every_site_of_every_window(code):
    _, exploration = removing(code, exhaustive=True)

    found = {(number, mark) for _, mark, sites in windows_of(exploration) for number in sites}

    assert found == {(at, each.mark) for at, each in enumerate(code) if each.mark.isupper()}


@quick
@given(st.text(".bAB", max_size=30), st.sampled_from(["plain", "a loop", "per hook"]))
def test_every_window_is_found_with_its_two_ends(picture, kind):
    _, exploration = removing([replace(each, **KINDS[kind]) for each in straight(picture)])

    windows = find_windows(exploration.path())

    covered = {number_of(each) for window in windows for each in window.sites}
    assert covered >= {at for at, mark in enumerate(picture) if mark.isupper()}
    for window in windows:
        first, last = (number_of(window.sites[at]) for at in (0, -1))
        mark = window.ending.signature
        assert (picture[first], picture[last]) == (mark, mark)
        assert not window.passed_over & {window.sites[0], window.sites[-1]}
        assert not re.search(f"{mark}b*$", picture[:first])
        assert not re.match(f"b*{mark}", picture[last + 1 :])


@contextmanager
def split(per_process, per_task):
    with patch.multiple(planner, PAUSES_PER_PROCESS=per_process, PAUSES_PER_TASK=per_task):
        yield


@quick
@given(frameworks(), SCOPES, st.integers(1, 9), st.integers(1, 40), st.randoms())
def test_the_findings_do_not_depend_on_how_the_work_is_split(
    code, scope, per_process, per_task, random
):
    whole = windows_of(everywhere(code).explore(**scope))
    shuffled = everywhere(code, arrange=lambda works: random.sample(works, len(works)))

    with split(per_process, per_task):
        assert windows_of(shuffled.explore(**scope)) == whole


@pytest.mark.parametrize("width", [1, 2, 3, 8, 9, 100, 600])
@pytest.mark.parametrize("after", [0, 1, 50])
def test_a_window_costs_the_logarithm_of_its_width(width, after):
    simulation, exploration = removing(straight("..." + "A" * width + "." * after))

    [(_, _, sites)] = windows_of(exploration)
    assert sites == list(range(3, 3 + width))
    assert simulation.faults <= math.ceil(math.log2(width)) + 1


def test_two_faults_side_by_side_are_told_apart():
    simulation, exploration = removing(straight("A" * 40 + "B" * 60 + "."))

    assert [len(sites) for _, _, sites in windows_of(exploration)] == [40, 60]
    assert simulation.faults < 20


def test_what_was_seen_and_never_comes_again_is_unproven_with_every_try_on_record():
    _, exploration = removing([Code(site(0)), Code(native_site(1), **NEVER_AGAIN)])

    _, missed = exploration.path()
    assert missed.effect is Effect.NOT_REACHED
    assert len(exploration.ledger.of(Miss)) == 1 + planner.MAX_FRUITLESS_HUNTS
    assert "not reached again\n  liba.so+0x1" in result_of(exploration).doubts[0]


@pytest.mark.parametrize(
    ("death", "processes", "effects"),
    [
        (crash(), {1: 3}, [Effect.MOVED] * 3),
        (crash(), {1: 4, 2: 3}, [Effect.MOVED, Effect.NOT_RUN, Effect.NOT_RUN]),
        (Ending(Outcome.DEVICE_LOST), {1: 4}, [Effect.MOVED, Effect.NOT_RUN, Effect.NOT_RUN]),
    ],
)
def test_a_death_with_no_rival_is_no_window(death, processes, effects):
    simulation = everywhere(straight("..."), dies_in=processes, death=death)

    exploration = simulation.explore(stages=(Stage.REMOVE,))

    assert [each.effect for each in exploration.path()] == effects
    assert [each.ending for each in exploration.ledger.of(Unprovoked)] == [death] * len(processes)


def test_a_sweep_that_stops_at_a_fault_shows_a_java_site_and_doubts_nothing():
    code = [Code(native_site(0), "A"), Code(site(1), "A"), Code(site(2), "B")]

    simulation, exploration = removing(code, stop_at_fault=True)

    assert (windows_of(exploration)[0][1:], simulation.faults) == (("A", [1]), 1)
    assert result_of(exploration).doubts == []
