"""A fault is told once, in at most 40 lines, and nothing is lost from the other reports."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.api.recording import record
from pytest_arthook.cli.ending import table_of
from pytest_arthook.crashes.diagnosis import Diagnosis
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.reports.folding import crash_lines, folded
from pytest_arthook.reports.formats import html, junit
from pytest_arthook.reports.formats import json as json_format
from pytest_arthook.results.excerpts import Excerpt
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import NOTHING_EXPECTED, Expectation, judge
from pytest_arthook.results.known import keys_of
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result
from tests.support.made_up import path_of, seeded, swept

CAUSE = Diagnosis("a-cause", "it is stale", "refresh it", "medium")
NINE = [f"victim{number}" for number in range(9)]


def frames(*names):
    return "".join(f"\tat {name}(X.java:1)\n" for name in names)


OVERFLOW = (
    "java.lang.reflect.InvocationTargetException\n"
    + frames("java.lang.reflect.Method.invoke", "arthook.scenarios.Core.run", "arthook.Agent.main")
    + "Caused by: java.lang.StackOverflowError\n"
    + frames("a.Entry.first", *["a.Entry.box", "a.Entry.bridge", "a.Entry.handle"] * 2000)
)


def threw(stack=OVERFLOW, detail="java.lang.StackOverflowError", case="a case", **more):
    ending = Ending(Outcome.THREW, detail, "java.lang.StackOverflowError", stack, diagnosis=CAUSE)
    return Finding(ending, case, f"the case {case}", "arthook check a.aar", **more)


def crashed(*functions, diagnosis=None):
    stack = tuple(Frame("libart.so", name, pc=at) for at, name in enumerate(functions))
    crash = Crash("native", signal="SIGSEGV", frames=stack)
    return Ending(Outcome.CRASHED, "SIGSEGV", crash=crash, diagnosis=diagnosis)


def judged(result, expected=NOTHING_EXPECTED, build="a", device="lab"):
    return Record(Subject("check", device, build=build), result, judge(result, expected))


def printed(*records, verbose=False):
    return "\n".join(table_of(records, verbose))


def failure_lines(one):
    """With its heading, and without the table below it."""
    return printed(one).splitlines()[:-2]


def test_a_cycle_of_frames_and_our_own_are_folded():
    assert folded(OVERFLOW) == [
        "java.lang.reflect.InvocationTargetException",
        "\t... 3 frames of arthook",
        "Caused by: java.lang.StackOverflowError",
        *frames("a.Entry.first", "a.Entry.box", "a.Entry.bridge", "a.Entry.handle").splitlines(),
        "\t... the 3 frames above, 1999 more times",
    ]


def test_a_stack_with_nothing_to_fold_is_left_as_it_is():
    stack = "E\n" + frames(
        "a.A.a", "a.A.a", "java.lang.reflect.Method.invoke", "arthook.sample.B.b"
    )
    assert folded(stack) == stack.splitlines()


@seeded
@given(st.lists(st.tuples(st.text("abc", min_size=1, max_size=4), st.integers(1, 5)), max_size=6))
def test_folded_cycles_unfold_to_the_same_frames(runs):
    stack = frames(*(f"a.{name}" for names, times in runs for name in names * times))
    unfolded = []
    for line in folded(stack):
        numbers = [int(word) for word in line.split() if word.isdecimal()]
        *length, times = numbers or [0]
        unfolded += unfolded[-(length or [1])[0] :] * times if numbers else [line]
    assert unfolded == stack.splitlines()


def test_a_crash_keeps_the_builds_frame_however_deep_and_each_frame_once():
    again = [Frame("libart.so", "MterpInvokeVirtual", pc=1), Frame("libart.so", "Walk", pc=2)]
    theirs = Frame("/data/app/x/libhook.so", "bridge", pc=3, file="bridge.c", line=7)
    stack = (Frame("libart.so", "Visit", pc=0), *again * 40, theirs)

    assert crash_lines(Crash("native", signal="SIGSEGV", frames=stack), 14)[1:] == [
        "  #00 pc 00000000 libart.so Visit",
        "  #01 pc 00000001 libart.so MterpInvokeVirtual",
        "  #02 pc 00000002 libart.so Walk",
        "  #81 pc 00000003 libhook.so bridge (bridge.c:7)",
        "  and 78 more frames",
    ]


@pytest.mark.parametrize(("lines", "is_saved"), [(3, False), (90, True)])
def test_trouble_is_saved_if_the_terminal_cuts_it(tmp_path, lines, is_saved):
    result = Result.of_trouble("core", "\n".join(f"error {each}" for each in range(lines)))

    kept = record(Subject("check", "lab", build="a"), result, NOTHING_EXPECTED, tmp_path, 0)

    assert ("all of it is saved" in "\n".join(failure_lines(kept))) == is_saved


def test_nothing_is_lost_from_the_saved_text_the_reports_or_verbose(tmp_path):
    subject, result = Subject("check", "lab", build="a"), Result("core", [threw()])
    kept = record(subject, result, NOTHING_EXPECTED, tmp_path, 0)

    short = "\n".join(failure_lines(kept))
    assert short.count("a.Entry.box") == 1
    assert f"all of it is saved in {kept.text_file}; --verbose prints it" in short
    [as_json] = json.loads(json_format.render([kept]))["results"]
    wholes = [kept.text_file.read_text(), as_json["text"], junit.render([kept])]
    for whole in (*wholes, html.render([kept]), printed(kept, verbose=True)):
        assert whole.count("a.Entry.box") >= 2000


def lines(most):
    line = st.sampled_from(["", "words", "\tat a.B.c(B.java:1)", "Caused by: E", "x" * 500])
    many = st.integers(0, most).map(lambda count: [f"line {at}" for at in range(count)])
    return (st.lists(line, max_size=most) | many).map("\n".join)


@seeded
@given(lines(60), lines(90), lines(90), st.lists(lines(50), max_size=3), st.integers(0, 40))
def test_no_finding_takes_over_40_lines(tmp_path_factory, detail, stack, abort, notes, count):
    names = [f"f{at}" for at in range(count)]
    ending = crashed(*names, diagnosis=CAUSE)
    ending = replace(ending, crash=replace(ending.crash, abort_message=abort), detail=detail)
    ending = replace(ending, java_stack=stack, warnings=tuple(names), missing_names=tuple(names))
    [window] = swept(path_of(".AA")).windows
    excerpt = Excerpt("B.java", 5, 1, tuple("123456789"))
    finding = Finding(ending, "m", "it", "again", window, notes=tuple(notes), excerpt=excerpt)
    one = judged(Result("core", [finding, finding]))

    told = failure_lines(replace(one, text_file=tmp_path_factory.getbasetemp() / "findings.txt"))

    assert len(told) <= 40
    assert told[1] == finding.title
    assert {"replay: again", CAUSE.lines()[0], "provoked by: it"} <= set(told)


def test_a_test_of_30_lines_is_shown_whole_among_a_dozen_faults():
    test = "\n".join(f"    statement({at});" for at in range(30))
    others = [threw(frames("a.B.c"), f"another {at}") for at in range(12)]
    found = threw(notes=(test, "run it: arthook test T.java"))

    assert f"{test}\nrun it: arthook test T.java" in printed(judged(Result("g", [found, *others])))


def test_many_tests_share_the_lines_of_a_run_and_keep_their_ends():
    tests = ["\n".join(f"test{number}({at});" for at in range(30)) for number in range(20)]
    found = [threw(frames("a.B.c"), notes=(each, "run it: arthook test")) for each in tests]

    told = failure_lines(judged(Result("generated", found)))

    assert len(told) < 450
    assert told.count("run it: arthook test") == 20
    assert "test19(29);" in told


def test_a_doubt_that_quotes_a_finding_is_short_too():
    hung = "".join(f'"thread {at}"\n' + frames(f"a.T.run{at}") for at in range(100))
    quoted = "\n\n".join(each.explain() for each in (threw(), threw(hung)))
    told = failure_lines(judged(Result("core", doubts=[f"the control failed too\n\n{quoted}"])))

    assert len(told) <= 40
    assert told[1] == "inconclusive: the control failed too"
    assert told.count("replay: arthook check a.aar") == 2


def test_one_window_in_nine_victims_is_told_once():
    text = printed(judged(swept(*(path_of(".AA.", victim) for victim in NINE))))

    assert text.count("provoked by") == 1
    assert f"seen 9 times; victims {', '.join(NINE)}" in text


def test_windows_that_lie_apart_or_fail_otherwise_are_each_told():
    apart = swept(path_of("AA..AA"), path_of("BB....", "instance"))
    assert printed(judged(apart)).count("provoked by") == 3


def test_one_crash_in_two_scenarios_and_on_two_devices_is_told_once():
    def of(scenario, function, **where):
        return judged(Result(scenario, [Finding(crashed(function), scenario, scenario)]), **where)

    alike = [of("soak", "Visit"), of("deadlock", "Visit"), of("race", "Visit", device="pixel")]
    text = printed(*alike, of("shapes", "Other"), of("kinds", "Visit", build="b"))

    assert text.count("provoked by") == 3
    assert "seen 3 times; in soak, deadlock, race; on lab, pixel" in text
    assert text.count("the same fault as in soak: a on lab") == 2


def test_an_exception_is_one_fault_if_it_comes_from_one_place_or_one_cycle():
    cycles = [frames("a.A.ping", "a.A.pong") * 500, frames("a.A.pong", "a.A.ping") * 500]
    stacks = [*cycles, frames("a.A.ping"), frames("a.A.ping", "a.B.caller"), frames("a.A.pong")]
    text = printed(judged(Result("core", [threw(x, case=f"c{at}") for at, x in enumerate(stacks)])))

    assert text.count("provoked by") == 3
    assert "seen 2 times; cases c0, c1" in text
    assert "seen 2 times; cases c2, c3" in text


def test_a_finding_that_fails_the_gate_is_not_hidden_behind_a_known_one():
    known = keys_of(swept(path_of(".AA.")))
    result = swept(path_of(".AA."), path_of(".AA.", "instance"))

    text = printed(judged(result, Expectation(known)))

    [new, old] = [line for line in text.splitlines() if line.startswith("provoked by")]
    assert "instance victim" in new
    assert "static victim" in old
