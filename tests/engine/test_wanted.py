"""Which pauses a survey leads to."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_arthook.engine.ledger import Exemption, Ledger, Miss, Rounds, Trace
from pytest_arthook.engine.planner import tasks_of
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.standing import Standing
from pytest_arthook.engine.wanted import wanted_pauses
from pytest_arthook.results.pauses import Effect
from pytest_arthook.results.rivals import Action, Rival, Stage
from pytest_arthook.scenarios.hook_life import INSTALL, REMOVE, STEPS
from tests.support.made_up import life, native_site, seeded, site

SITES = st.lists(st.integers(0, 5).map(site), max_size=8)
TRACES = st.fixed_dictionaries(dict.fromkeys(STEPS, SITES))


def alike(*sites, **others):
    def sites_in(step):
        listed = others.get(step.name.replace("-", "_"), sites)
        return [site(x) if isinstance(x, int) else x for x in listed]

    return {step: sites_in(step) for step in STEPS}


def wanted(victims, stages=tuple(Stage), rival=Rival.GC, more=(), java_sites=()):
    """Each victim has the traces of its first round, its two usual ones and any further ones."""
    ledger, kinds = Ledger(), [Rounds.FIRST, Rounds.USUAL, Rounds.USUAL, Rounds.FURTHER]
    for victim, rounds in victims.items():
        for kind, trace in zip(kinds, rounds, strict=False):
            ledger.add(Trace(life(victim), step, kind, tuple(trace[step])) for step in STEPS)
    ledger.add(more)
    scope = SweepScope(tuple(map(life, victims)), tuple(stages), (rival,))
    return wanted_pauses(ledger, scope, java_sites)


def of_one(stage, later, first=None, rival=Rival.GC):
    return wanted({"v": [first or later, later, later]}, [stage], rival)


def named(pauses):
    return [f"{x.line.step.name}:{x.site.id}:{x.hit}" for x in pauses]


@seeded
@given(st.sampled_from(Stage), TRACES, TRACES)
def test_every_site_of_every_step_meets_the_gc_once_at_hits_that_it_has(stage, first, later):
    pauses = of_one(stage, later, first)

    steps = [step for step in STEPS if step.stage is stage]
    reached = {(step, each) for step in steps for each in (*first[step], *later[step])}
    assert {(each.line.step, each.site) for each in pauses} == reached
    assert len({(each.line, each.site, each.hit) for each in pauses}) == len(pauses)
    for each in pauses:
        traced = first if each.line.is_first_round else later
        assert 1 <= each.hit <= traced[each.line.step].count(each.site)


@settings(seeded, max_examples=40)
@given(
    st.sampled_from([x for x in Action if x.rival is not Rival.MID_GC]),
    st.lists(st.tuples(*[TRACES] * 3), min_size=1, max_size=3),
)
def test_every_site_of_any_later_round_meets_each_action_in_its_stages(action, rounds):
    victims = {str(at): [alike(), *each] for at, each in enumerate(rounds)}

    pauses = [x for x in wanted(victims, rival=action.rival) if x.line.action is action]

    steps = [step for step in STEPS if step.meets(action) and action is not Action.HOOK_MANY]
    reached = {(s.stage, x) for each in rounds for trace in each for s in steps for x in trace[s]}
    assert {(each.line.step.stage, each.site) for each in pauses} == reached


@seeded
@given(TRACES, TRACES)
def test_an_ordinary_call_is_paused_in_the_order_of_its_path(first, later):
    own = [
        each
        for each in of_one(Stage.CALL, later, first)
        if each.line.step.is_main and not each.line.is_first_round
    ]

    rest = iter(later[STEPS[2]])
    assert all(each.site in rest for each in own)


def test_a_loop_is_paused_at_its_first_second_and_last_hit():
    assert [each.hit for each in of_one(Stage.REMOVE, alike(*[native_site(1)] * 9))] == [1, 2, 9]


def test_a_loop_whose_length_varies_ends_where_it_always_gets():
    rounds = [alike(), *(alike(*[native_site(1)] * count) for count in (9, 5))]

    assert [each.hit for each in wanted({"v": rounds}, [Stage.REMOVE])] == [1, 2, 5]


def test_a_call_that_differs_is_paused_again_from_where_it_does():
    pauses = of_one(Stage.CALL, alike(1, 2, 3, first_call=[1, 3]), rival=Rival.CALL)

    assert named(pauses) == ["call:1:1", "call:2:1", "call:3:1", "first-call:3:1"]


def test_each_victims_main_steps_meet_the_gc_though_their_paths_are_one():
    rounds = [alike(), *[alike(native_site(1))] * 2]

    pauses = [x for x in wanted({"a": rounds, "b": rounds}) if x.line.workload.name == "b"]

    assert [each.line.step.name for each in pauses] == ["install", "call", "remove"]


def test_a_second_hook_is_paused_where_its_path_is_its_own():
    pauses = of_one(Stage.INSTALL, alike(1, 2, second_install=[1, 7]), rival=Rival.CALL)

    assert sorted(named(pauses)) == ["install:1:1", "install:2:1", "second-install:7:1"]


def test_no_gc_falls_at_a_field():
    trace = alike(1, replace(site(2), kind="read"))

    assert [len(of_one(Stage.REMOVE, trace, rival=x)) for x in (Rival.GC, Rival.CALL)] == [1, 2]


@pytest.mark.parametrize(("first", "fresh"), [([1, 2], []), ([1, 9, 2], [9, 2]), ([2], [2])])
def test_a_first_hook_gets_processes_of_its_own_only_where_it_differs(first, fresh):
    pauses = of_one(Stage.REMOVE, alike(1, 2), alike(*first))

    assert [each.site.id for each in pauses if each.line.is_first_round] == fresh


@pytest.mark.parametrize("rival", [Rival.GC, Rival.CALL, Rival.HOOK])
def test_a_first_hooks_own_native_code_meets_each_rival_and_so_does_the_site_after_it(rival):
    first = alike(1, native_site(8), native_site(9), 2, 3)

    pauses = of_one(Stage.INSTALL, alike(1, 2, 3), first, rival)

    fresh = {each.site for each in pauses if each.line.is_first_round}
    assert fresh == {native_site(8), native_site(9), site(2)}


def test_a_first_hook_cannot_meet_a_call_of_another():
    pauses = of_one(Stage.INSTALL, alike(1), alike(9, 1), Rival.CALL_OTHER)

    assert named(pauses) == ["install:1:1"]


def test_a_gc_is_held_over_each_stretch_that_leaves_java():
    def plain(number, **more):
        return replace(site(number), target="java.util.Map.get", **more)

    raw = replace(site(6), target="sun.misc.Unsafe.getInt")
    trace = [plain(1), plain(2), plain(3), native_site(4), plain(5, calls_native=True), raw]

    pauses = of_one(Stage.REMOVE, alike(*trace, plain(7), plain(8)), rival=Rival.MID_GC)

    late = [each.site.id for each in pauses if each.line.action is Action.MID_GC_LATE]
    assert late == [1, 3, 5, 6, 8]


def test_a_gc_is_held_over_a_first_hooks_own_code_and_over_a_rare_path():
    usual, rare = alike(1, native_site(5), 2), alike(1, native_site(5), 7, native_site(6), 2)
    first = alike(1, native_site(5), native_site(9), 2)

    pauses = wanted({"v": [first, usual, usual, rare]}, [Stage.REMOVE], Rival.MID_GC)

    late = [x for x in pauses if x.line.action is Action.MID_GC_LATE]
    assert [each.site.id for each in late if each.line.is_first_round] == [1]
    assert [each.site.id for each in late if each.is_rare] == [7]


@pytest.mark.parametrize(("comes_twice", "ids"), [(True, [1, 9]), (False, [1])])
def test_another_threads_site_is_the_steps_only_if_it_is_steady(comes_twice, ids):
    paths = [(site(1), site(9)), (site(1), site(9)) if comes_twice else (site(1),)]
    traces = [Trace(life("v"), REMOVE, Rounds.USUAL, x, frozenset([1])) for x in paths]

    pauses = wanted({"v": []}, [Stage.REMOVE], more=traces)

    assert [each.site.id for each in pauses] == ids


@pytest.mark.parametrize(("is_elsewhere", "left"), [(True, []), (False, [Effect.NOT_REACHED])])
def test_only_another_threads_site_is_forgiven_for_not_coming_again(is_elsewhere, left):
    trace = Trace(life("v"), REMOVE, Rounds.USUAL, (site(9),), frozenset([0] * is_elsewhere))
    pauses, ledger = wanted({"v": []}, [Stage.REMOVE], more=[trace, trace]), Ledger()
    ledger.add([Miss(pauses[0], had_competition=False)])

    standing = Standing(pauses, ledger, exhaustive=False)

    assert [each.effect for each in standing.results()] == left
    assert len(standing.unsettled) == len(left)


def test_a_site_that_two_threads_share_is_paused_on_each():
    sites = (site(9), site(9), site(9))
    traces = [Trace(life("v"), REMOVE, Rounds.USUAL, sites, frozenset([at])) for at in (0, 2)]

    pauses = wanted({"v": []}, [Stage.REMOVE], more=traces)

    spots = sorted((each.hit, each.is_elsewhere, each.is_rare) for each in pauses)
    assert spots == [(1, False, False), (1, True, False), (2, False, False)]


def in_function(number, function, **more):
    return replace(native_site(number), function=function, **more)


UNLOCKS = in_function(2, 20, target="jmp pthread_mutex_unlock")


@pytest.mark.parametrize(
    ("trace", "after"),
    [
        ([1, replace(site(2), kind="unlock"), 3, 4], [site(3)]),
        ([1, replace(site(2), kind="read", target="a.Locks.unlocked"), 3], []),
        ([in_function(1, 10, callee=20), UNLOCKS, in_function(3, 10)], [in_function(3, 10)]),
        ([in_function(1, 10, callee=20), in_function(2, 20), in_function(3, 10)], []),
    ],
)
def test_tables_are_made_to_grow_just_after_a_lock_is_let_go(trace, after):
    pauses = of_one(Stage.REMOVE, alike(*trace), rival=Rival.HOOK)

    assert [each.site for each in pauses if each.line.action is Action.HOOK_MANY] == after


@pytest.mark.parametrize(
    ("names", "twins"), [(["stub0", "stub1", "stub2"], [[11, 12]]), (["a", "b", "c"], [[], []])]
)
def test_numbered_copies_of_a_method_share_their_pauses(names, twins):
    copies = [site(10 + at, name, target="a.Other.run") for at, name in enumerate(names)]
    rounds = [alike(), alike(copies[0]), alike(copies[1])]

    pauses = wanted({"v": rounds}, [Stage.REMOVE], java_sites=copies)

    assert [[twin.id for twin in each.twins] for each in pauses] == twins


def test_what_is_exempt_is_not_wanted():
    rounds = [alike(1)] * 3
    exempt = [Exemption(life("a"), ""), Exemption(life("b"), "", INSTALL, Action.HOOK_SAME)]

    pauses = wanted({"a": rounds, "b": rounds}, [Stage.INSTALL], Rival.HOOK, exempt)

    assert {(x.line.workload.name, x.line.step.name, x.line.action.value) for x in pauses} == {
        ("b", "install", "hook-other"),
        ("b", "second-install", "hook-same"),
    }


def test_a_task_holds_whole_sections_in_their_order():
    sizes = {"a": 100, "b": 100, "c": 300}
    victims = {name: [alike(*range(size))] * 3 for name, size in sizes.items()}

    tasks = tasks_of(wanted(victims, [Stage.REMOVE]), SweepScope(()))

    assert [list(map(len, each)) for each in tasks] == [[100, 100], [300]]
