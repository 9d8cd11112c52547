from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.results.armings import Onward, Step
from pytest_arthook.results.rivals import Rival, Stage
from pytest_arthook.sweep.plan import Rounds, plan
from tests.support.made_up import native_site, seeded, site

SITES = st.lists(st.integers(0, 5).map(site), max_size=8)
TRACES = st.fixed_dictionaries(dict.fromkeys(Step, SITES))
STAGES = st.sampled_from(Stage)


def alike(*sites, **others):
    def sites_in(step):
        return [site(x) if isinstance(x, int) else x for x in others.get(step.name.lower(), sites)]

    return {step: sites_in(step) for step in Step}


def armings(stage, later, first=None, rival=Rival.GC):
    return plan({"v": Rounds(first or later, later, later)}, [stage], [rival])


@seeded
@given(STAGES, TRACES, TRACES)
def test_every_java_site_of_every_step_meets_the_gc_once_at_hits_that_it_has(stage, first, later):
    planned = armings(stage, later, first)

    steps = [step for step in Step if step.stage is stage]
    reached = {(step, each) for step in steps for each in (*first[step], *later[step])}
    assert {(each.step, each.site) for each in planned} == reached
    assert len(set(planned)) == len(planned)
    for each in planned:
        traced = first if each.needs_fresh_process else later
        assert 1 <= each.hit <= traced[each.step].count(each.site)


@seeded
@given(st.sampled_from(Rival), st.lists(TRACES, min_size=1, max_size=3))
def test_every_site_of_any_victim_meets_each_rival_in_its_stages(rival, traces):
    victims = {str(at): Rounds(each, each, each) for at, each in enumerate(traces)}

    planned = plan(victims, list(Stage), [rival])

    steps = [
        x for x in Step if x.stage in rival.stages and (rival is Rival.GC or x is not Step.THROW)
    ]
    reached = {(step.stage, x) for each in traces for step in steps for x in each[step]}
    assert {(each.step.stage, each.site) for each in planned} == reached


@seeded
@given(TRACES, TRACES)
def test_an_ordinary_call_is_armed_in_the_order_of_its_path(first, later):
    planned = armings(Stage.CALL, later, first)

    own = [x.site for x in planned if x.step is Step.CALL and not x.needs_fresh_process]
    rest = iter(later[Step.CALL])
    assert all(each in rest for each in own)


def test_a_loop_is_armed_at_its_first_second_and_last_hit():
    assert [each.hit for each in armings(Stage.INSTALL, alike(*[native_site(1)] * 9))] == [1, 2, 9]


def test_a_call_that_differs_is_armed_again_from_where_it_does():
    planned = armings(Stage.CALL, alike(1, 2, 3, first_call=[1, 3]), rival=Rival.CALL)

    assert [each.key for each in planned] == ["call:1:1", "call:2:1", "call:3:1", "first-call:3:1"]


def test_each_victims_call_meets_the_gc_though_their_paths_are_one():
    rounds = Rounds(alike(), *[alike(native_site(1))] * 2)

    planned = plan({"a": rounds, "b": rounds}, list(Stage), [Rival.GC])

    assert [each.step for each in planned if each.victim == "b"] == [Step.CALL]


def test_no_gc_falls_at_a_field():
    trace = alike(1, replace(site(2), kind="read"))

    assert [len(armings(Stage.REMOVE, trace, rival=x)) for x in (Rival.GC, Rival.CALL)] == [1, 2]


@pytest.mark.parametrize(("first", "fresh"), [([1, 2], []), ([1, 9, 2], [9]), ([2], [2])])
def test_a_first_hook_gets_processes_of_its_own_only_where_it_differs(first, fresh):
    planned = armings(Stage.INSTALL, alike(1, 2), alike(*first))

    assert [each.site.id for each in planned if each.needs_fresh_process] == fresh


def test_code_that_is_new_for_each_hook_is_found_from_the_site_before_it():
    rounds = Rounds(alike(1, 10, 11), alike(1, 20, 21), alike(1, 30, 31))

    planned = plan({"v": rounds}, [Stage.INSTALL], [Rival.GC])

    assert [each.onward for each in planned] == [None, Onward(1, 1, 1), Onward(1, 1, 2)]
