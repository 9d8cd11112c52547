"""The parts of running a user's code that need no VM."""

from dataclasses import replace

import pytest

from pytest_arthook.engine.ledger import Ledger, Rounds, Trace
from pytest_arthook.engine.planner import next_orders, survey_processes, tasks_of
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.wanted import wanted_pauses
from pytest_arthook.users_code.junit import is_chosen
from pytest_arthook.users_code.plain import JavaTest
from pytest_arthook.users_code.stacks import lines_running
from pytest_arthook.users_code.survey import threads_to_pause
from pytest_arthook.users_code.workload import UsersCode
from tests.support.made_up import site

pytestmark = pytest.mark.no_lab
BRIDGE = site(0)


def own(number, method="test", kind="call"):
    return replace(site(number, method), kind=kind, is_users=True)


def surveyed(sites, *, repeats=True):
    workload = UsersCode("the test", None, "", [], 0, str).workload(repeats=repeats)
    scope, ledger = SweepScope((workload,)), Ledger()
    ledger.add([Trace(workload, workload.steps[0], Rounds.USUAL, tuple(sites))] * 2)
    return scope, ledger, wanted_pauses(ledger, scope, [])


def test_each_line_has_the_builds_sites_paused_and_a_loop_only_at_its_ends():
    _, _, lines = surveyed(each for line in range(1, 6) for each in (own(line), BRIDGE))
    _, _, loop = surveyed([own(1), BRIDGE] * 5)

    assert [each.hit for each in lines if each.site == BRIDGE] == [1, 2, 3, 4, 5]
    assert [each.hit for each in loop if each.site == BRIDGE] == [1, 2, 5]


def test_what_does_not_repeat_never_has_two_rounds_in_a_process():
    scope, ledger, wanted = surveyed(map(own, range(1, 60)), repeats=False)

    tasks = tasks_of(wanted, scope)

    assert [[each.count for each in orders] for orders in survey_processes(scope)] == [[1], [1]]
    assert [pause for [piece] in tasks for pause in piece] == wanted
    [order] = next_orders(tasks[1], ledger, scope)
    assert (len(order.pauses), order.plain_rounds, order.patience) == (1, 0, 1)


def test_the_line_that_was_running_is_not_that_of_a_callback_which_has_returned():
    callback = [own(5, "before", "entry"), own(6, "before", "return")]
    _, ledger, wanted = surveyed([own(1, kind="entry"), own(2), *callback, BRIDGE])

    said = [lines_running(ledger, each) for each in wanted[-2:]]

    outer = "Backup.test (B.java:2)"
    assert said == [f"{outer}, then Backup.before (B.java:6)", outer]


def test_threads_are_told_apart_by_age_only_where_that_comes_again():
    rounds = ["7:1", "7:2", "9:3", "7:1", "7:2", "9:4"]

    assert threads_to_pause(rounds) == ["7:1", "7:2", "9:0"]


@pytest.mark.parametrize(
    ("only", "is_meant"),
    [
        ("a.T#m[1]", True),
        ("T.m", True),
        (" m ", True),
        ("a.T", True),
        ("m[2]", False),
        ("a", False),
    ],
)
def test_the_names_that_only_takes(only, is_meant):
    assert is_chosen(JavaTest("a.T#m[1]", 0, 0), only) == is_meant
