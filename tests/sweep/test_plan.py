import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.armings import Stage, Step
from pytest_arthook.sweep.plan import parse_arming, plan
from tests.support.made_up import seeded, site

SITES = st.lists(st.integers(0, 5).map(site), max_size=8)
ROUNDS = st.fixed_dictionaries(dict.fromkeys(Step, SITES))
STAGES = st.sampled_from(Stage)


def alike(*numbers, **others):
    return {step: list(map(site, others.get(step.name.lower(), numbers))) for step in Step}


@seeded
@given(STAGES, ROUNDS, ROUNDS)
def test_every_site_of_every_step_is_armed_once_at_hits_that_it_has(stage, first, later):
    armings = plan("v", stage, first, later)

    steps = [step for step in Step if step.stage is stage]
    reached = {(step, each) for step in steps for each in (*first[step], *later[step])}
    assert {(each.step, each.site) for each in armings} == reached
    assert len(set(armings)) == len(armings)
    for each in armings:
        traced = first if each.needs_fresh_process else later
        assert 1 <= each.hit <= traced[each.step].count(each.site)
        assert parse_arming(each.key, "v", {each.site.id: each.site}).spot == each.spot


@seeded
@given(ROUNDS, ROUNDS)
def test_an_ordinary_call_is_armed_in_the_order_of_its_path(first, later):
    armings = plan("v", Stage.CALL, first, later)

    own = [x.site for x in armings if x.step is Step.CALL and not x.needs_fresh_process]
    rest = iter(later[Step.CALL])
    assert all(each in rest for each in own)


def test_a_loop_is_armed_at_its_first_second_and_last_hit():
    trace = alike(*[1] * 9)

    assert [each.hit for each in plan("v", Stage.INSTALL, trace, trace)] == [1, 2, 9]


def test_without_every_step_only_a_call_that_differs_is_armed_again():
    trace = alike(1, 2, first_call=[2])

    armings = plan("v", Stage.CALL, trace, trace, every_step=False)

    assert [each.key for each in armings] == ["call:1:1", "call:2:1", "first-call:2:1"]


@pytest.mark.parametrize(("first", "fresh"), [([1, 2], []), ([1, 9, 2], [9]), ([2], [2])])
def test_a_first_hook_gets_processes_of_its_own_only_where_it_differs(first, fresh):
    armings = plan("v", Stage.INSTALL, alike(*first), alike(1, 2))

    assert [each.site.id for each in armings if each.needs_fresh_process] == fresh


@pytest.mark.parametrize("key", ["", "call:1", "call:2:1", "call:1:0", "jump:1:1"])
def test_a_key_that_names_no_site(key):
    with pytest.raises(UsageError, match="is no site of this build"):
        parse_arming(key, "v", {1: site(1)})
