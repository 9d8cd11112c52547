"""The generator, the model and the shrinker, with no VM."""

from itertools import islice

import pytest

from pytest_arthook.core.cache import digest
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.scenarios.generated import orders
from pytest_arthook.scenarios.generated.cases import Call, Case, Does, Hook, Manner, Route, Unhook
from pytest_arthook.scenarios.generated.classes import Family, Method, Parameter
from pytest_arthook.scenarios.generated.generator import cases_of
from pytest_arthook.scenarios.generated.model import (
    CALLS_ORIGINAL,
    REPLACES,
    UNHOOKS,
    Model,
    fitted,
    judged,
)
from pytest_arthook.scenarios.generated.runner import Trial
from pytest_arthook.scenarios.generated.shrinker import Shrinker
from pytest_arthook.scenarios.generated.traits import name_of, traits_of
from pytest_arthook.scenarios.generated.values import THROWN, TYPES

STACKS, DROPS = "SECOND_HOOK_STACKS", "CALLBACK_THROW_IS_DROPPED"
EVERYTHING = {UNHOOKS, REPLACES, CALLS_ORIGINAL, STACKS, DROPS, "UNHOOKS_DURING_A_CALL"}
ONE_INT = (Parameter("int", 0),)
BASE = Method(0, "A", "f", ONE_INT, "int")
OVERRIDE = Method(1, "B", "f", ONE_INT, "int", calls_super=True)
FAMILY = Family(("A", "B"), (BASE, OVERRIDE))
CALL = Call(9, 0, "A")
RAN = "A.f(int) ran on A#1 with 1"


def first(count, seed=0):
    return [fitted(each, EVERYTHING) for each in islice(cases_of(seed), count)]


def last_trace(abilities, *steps):
    model = Model(Case(FAMILY, steps), abilities)
    return [model.take(each) for each in steps][-1]


def test_a_seed_gives_the_same_cases_on_every_python():
    def written(cases):
        return repr([(sorted(each.label for each in x.family.methods), x.steps) for x in cases])

    assert digest(written(first(30))) == "1ad48ce4cdb8ce0a"
    assert written(first(30, seed=1)) != written(first(30))


def test_the_default_cases_have_everything():
    found = {trait for case in first(300) for trait in traits_of(case)}

    wanted = {each.value for each in (*Does, *Route, *Manner)} | set(THROWN[1:])
    wanted |= {f"{kind} {role}" for kind in TYPES for role in ("parameter", "result")}
    wanted |= {"overloads", "bridge", "a default method", "a second class loader", "a GC"}
    assert wanted - found == {"", "int parameter", "int result"}


def test_a_long_list_of_cases_is_sent_in_parts():
    cases = first(900)

    packed, count = orders.orders_for(cases, {each.family: 0 for each in cases})

    assert len(packed) <= orders.MAX_LENGTH
    assert 100 < count < len(cases)


@pytest.mark.parametrize(
    ("modifiers", "of_override", "is_valid"),
    [
        ((), (), True),
        (("final",), (), False),
        ((), ("protected",), False),
        (("static",), (), False),
        (("private", "static", "final"), (), True),
        (("varargs",), (), False),
    ],
)
def test_what_java_allows(modifiers, of_override, is_valid):
    base = Method(0, "A", "f", modifiers=frozenset(modifiers))
    override = Method(1, "B", "f", modifiers=frozenset(of_override))

    assert Family(("A", "B"), (base, override)).is_valid is is_valid


def test_a_hook_on_a_base_runs_inside_its_override():
    assert last_trace((), Hook(0, 0, does=Does.SETS_ARGUMENTS), Call(1, 0, "B")) == [
        "hook1 before on B#1 with 1",
        "A.f(int) ran on B#1 with 42",
        "hook1 after 91",
        "B.f(int) ran on B#1 with 1",
        "returned 91",
    ]


def test_what_a_callback_throws_goes_where_it_is_promised_to():
    steps = Hook(0, 0, does=Does.THROWS_BEFORE), CALL

    assert last_trace({DROPS}, *steps)[1:] == [RAN, "returned 91"]
    assert last_trace({"CALLBACK_THROW_REACHES_CALLER"}, *steps)[1:] == ["threw RuntimeException"]
    assert fitted(Case(FAMILY, steps), ()).hooks[0].does is Does.WATCHES


def test_steps_of_which_nothing_is_promised_are_left_out():
    case = Case(FAMILY, (Hook(0, 0), Hook(1, 0), Unhook(2, 0), Unhook(3, 0), CALL))

    def ids(*abilities):
        return [each.id for each in fitted(case, abilities).steps]

    assert ids() == [0, 9]
    assert ids(UNHOOKS, STACKS) == [0, 1, 2, 9]
    assert ids(UNHOOKS, "SECOND_HOOK_REPLACES") == [0, 1, 9]


@pytest.mark.parametrize(
    ("order", "is_right"), [("1221", True), ("2121", True), ("1121", False), ("1222", False)]
)
def test_a_stack_may_run_in_any_order_but_each_hook_once(order, is_right):
    before = [f"hook{each} before on A#1 with 1" for each in order[:2]]
    trace = [*before, RAN, *(f"hook{each} after 91" for each in order[2:]), "returned 91"]

    _, mismatch = judged(Case(FAMILY, (Hook(0, 0), Hook(1, 0), CALL)), {STACKS}, [[], [], trace])

    assert (mismatch is None) is is_right


def test_a_hook_may_be_refused_but_not_accepted_and_never_run():
    case, unhooked = Case(FAMILY, (Hook(0, 0), CALL)), [RAN, "returned 91"]

    assert judged(case, (), [["unsupported"], unhooked]) == (2, None)
    assert judged(case, (), [[], unhooked])[1].step == 1


def confuses_overloads(case):
    hooked = {(case.family.by_id[x.method], x.copy) for x in case.hooks}
    return len({(x.owner, x.name, copy) for x, copy in hooked}) < len(hooked)


def keeps_a_lock(case):
    last, hooked = case.steps[-1], {each.method for each in case.hooks}
    throwing = case.methods_of(last) if isinstance(last, Call) and last.thrown else []
    return any({"static", "synchronized"} <= x.modifiers and x.id in hooked for x in throwing)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fails", "name", "methods"),
    [
        (confuses_overloads, "overloads", 2),
        (keeps_a_lock, "an original that throws, static, synchronized", 1),
    ],
)
def test_a_fault_is_shrunk_to_the_same_name_from_any_seed(fails, name, methods, seed):
    def run(cases):
        for case in cases:
            yield Trial(case, (), Ending(Outcome.WRONG_VALUE if fails(case) else Outcome.PASSED))

    cases = (fitted(each, EVERYTHING) for each in cases_of(seed))
    case = next(x for x in cases if fails(x) and "bridge" not in traits_of(x))
    shrinker = Shrinker(next(run([case])), run, EVERYTHING)

    shrinker.shrink()

    shrunk = shrinker.best.case
    assert (name_of(traits_of(shrunk)), len(shrunk.family.methods)) == (name, methods)
    assert len(shrunk.steps) <= 3


def test_shrinking_does_not_slip_into_another_fault():
    def run(cases):
        for case in cases:
            fails = any(case.family.by_id[each.method].owner == "I" for each in case.hooks)
            yield Trial(case, (), Ending(Outcome.HOOK_MISSED if fails else Outcome.PASSED))

    family = Family(("I", "A"), (Method(0, "I", "f", modifiers=frozenset(["static"])),))
    shrinker = Shrinker(next(run([Case(family, (Hook(0, 0), CALL))])), run, EVERYTHING)

    shrinker.shrink()

    assert name_of(traits_of(shrinker.best.case)) == "an interface, static"
