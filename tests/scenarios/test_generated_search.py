"""The search of `generated` with no VM. The model stands in for a process, and a test spoils it."""

from types import SimpleNamespace

import pytest

from pytest_arthook.agent.events import Event, Transcript
from pytest_arthook.agent.runner import Execution
from pytest_arthook.core.errors import BuildError, DeviceError, DeviceLost
from pytest_arthook.results.judge import Grade, judge
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.scenarios.generated import reproducer, runner, scenario
from pytest_arthook.scenarios.generated.cases import Call, Case, Hook
from pytest_arthook.scenarios.generated.classes import Family, Method
from pytest_arthook.scenarios.generated.model import CALLS_ORIGINAL, REPLACES, UNHOOKS, Model
from pytest_arthook.scenarios.generated.scenario import MANY_CASES, run_generated

PASSED, WRONG = Ending(Outcome.PASSED), Ending(Outcome.WRONG_VALUE)
CRASH = Ending(Outcome.CRASHED, "SIGSEGV in the JIT")


def case_with(*modifiers):
    family = Family(("A",), (Method(0, "A", "f", modifiers=frozenset(modifiers)),))
    return Case(family, (Hook(0, 0), Call(1, 0, "A")))


PLAIN, STATIC, FINAL = case_with(), case_with("static"), case_with("final")


def is_static(case, earlier=0):
    return any(each.is_static for each in case.used_methods()) and bool(case.hooks)


def never(case, earlier):
    return False


def process(cases, is_wrong, crashes, dies_after):
    events, ended = [Event("ready", {})], []
    for earlier, case in enumerate(cases):
        events.append(Event("case", {}))
        model = Model(case, {UNHOOKS, REPLACES, CALLS_ORIGINAL})
        for step in case.steps:
            trace = model.take(step)
            if isinstance(step, Call) and crashes(case, earlier):
                return Execution(Transcript(events), CRASH, cases=tuple(ended))
            if isinstance(step, Call) and is_wrong(case, earlier):
                trace = [*trace[:-1], "returned nonsense"]
            events.append(Event("step", {"trace": "\n".join(trace)}))
        ended.append(PASSED)
        if dies_after(case, earlier):
            return Execution(Transcript(events), CRASH, cases=tuple(ended))
    return Execution(Transcript(events), PASSED, cases=tuple(ended))


@pytest.fixture
def search(monkeypatch, tmp_path):
    def run(cases, is_wrong=never, crashes=never, dies_after=never, printed=lambda: WRONG):
        def launch(target, name, settings, **rest):
            return process(settings["orders"], is_wrong, crashes, dies_after)

        monkeypatch.setattr(scenario, "cases_of", lambda seed: iter(cases))
        monkeypatch.setattr(runner, "generated_dex", lambda texts: tmp_path)
        monkeypatch.setattr(runner, "steps_program", lambda: None)
        monkeypatch.setattr(runner, "orders_for", lambda cases, numbers: (cases, len(cases)))
        monkeypatch.setattr(runner, "launch_agent", launch)
        monkeypatch.setattr(reproducer, "_ending_of", lambda target, text: printed())
        target = SimpleNamespace(
            options={"seed": 0, "cases": len(cases), "results": tmp_path},
            framework=SimpleNamespace(adapter_class="Adapter", options={}),
            replay=lambda *words: " ".join(words),
        )
        target.prepared = target.within = lambda _: target
        return run_generated(target)

    return run


def found(result):
    return {each.method: each.ending.outcome.value for each in result.findings}


def raising(error):
    def fail():
        raise error

    return fail


def test_a_sound_process_passes_and_runs_each_case_once(search):
    result = search([PLAIN, STATIC, FINAL])

    assert judge(result).grade is Grade.PASSED
    assert (result.evidence["cases_run"], result.processes) == (3, 2)


@pytest.mark.parametrize("last", [STATIC, FINAL], ids=["between two cases", "after the last"])
def test_a_death_outside_any_case_is_a_finding(search, last):
    result = search([PLAIN, STATIC, FINAL], dies_after=lambda case, earlier: case == last)

    assert [(each.method, each.ending) for each in result.findings] == [("generated", CRASH)]


@pytest.mark.parametrize(
    ("fault", "outcome"), [("is_wrong", "wrong-value"), ("crashes", "crashed")]
)
def test_a_fault_that_needs_no_other_case_is_one_finding(search, fault, outcome):
    result = search([PLAIN, STATIC] * 5, **{fault: is_static})

    assert (found(result), result.doubts) == ({"static": outcome}, [])
    assert result.evidence["cases_run"] == 10


def test_a_wrong_trace_does_not_cover_one_that_needs_earlier_cases(search):
    cases = [*[PLAIN] * 5, STATIC, *[PLAIN] * 5]

    result = search(cases, is_wrong=lambda case, earlier: is_static(case) or earlier == 5)

    assert found(result) == {"static": "wrong-value", MANY_CASES: "wrong-value"}


def test_a_crash_does_not_keep_every_process_too_short_for_such_a_fault(search):
    cases = [PLAIN, PLAIN, PLAIN, STATIC] * 3

    result = search(cases, crashes=is_static, is_wrong=lambda case, earlier: earlier > 5)

    assert found(result) == {"static": "crashed", MANY_CASES: "wrong-value"}


def test_such_a_failure_is_not_taken_for_a_fault_whose_traits_it_has(search):
    cases = [STATIC, *[PLAIN] * 5, case_with("static", "final")]

    def is_wrong(case, earlier):
        return case == STATIC or earlier == 6

    assert found(search(cases, is_wrong)) == {"static": "wrong-value", MANY_CASES: "wrong-value"}


@pytest.mark.parametrize(
    ("printed", "note"),
    [
        (lambda: WRONG, "run it: test "),
        (lambda: PASSED, "as a test, the case passes"),
        (raising(BuildError("no javac")), "not tried, so use the replay: no javac"),
        (raising(DeviceError("lab", "full")), "not tried, so use the replay: lab: full"),
        (lambda: Ending(Outcome.DEVICE_LOST, "gone"), "not tried, so use the replay: gone"),
    ],
)
def test_a_finding_stays_whatever_comes_of_its_printed_test(search, printed, note):
    [finding] = search([PLAIN, STATIC], is_static, printed=printed).findings

    assert finding.method == "static"
    assert note in finding.notes[-1]


def test_trouble_later_in_the_search_keeps_what_was_found(search):
    def is_wrong(case, earlier):
        if case == FINAL and not earlier:
            raise DeviceLost("lab", "gone")
        return is_static(case)

    result = search([STATIC, FINAL], is_wrong)

    assert (found(result), result.trouble) == ({"static": "wrong-value"}, Outcome.DEVICE_LOST)
    assert result.doubts == ["the search was cut short: lab: gone"]
    with pytest.raises(DeviceLost):
        search([FINAL], is_wrong)
