from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook import Answer, Finding, Grade, Outcome, Result, Verdict
from pytest_arthook.results.judge import Expectation, Reproduction, answer, judge, of_its_test
from pytest_arthook.results.known import Key, keys_of
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.verdicts import Comparison, Ruling
from tests.support.made_up import crash, path_of, seeded, swept

FAULTS = st.sampled_from([each for each in Outcome if each.is_fault])
FINDINGS = st.builds(
    Finding, st.builds(Ending, FAULTS), st.sampled_from("ab"), st.just(""), provoked=st.booleans()
)
RESULTS = st.builds(
    Result,
    st.sampled_from(["moving-gc", "shapes"]),
    findings=st.lists(FINDINGS, max_size=2),
    doubts=st.lists(st.just("unsure"), max_size=1),
    skip_reason=st.none() | st.just("cannot"),
    trouble=st.sampled_from([None, None, None, Outcome.ERROR, Outcome.DEVICE_LOST]),
    evidence=st.sampled_from([{}, {"moves": 1}, {"moves": 2}]),
)
KEYS = st.builds(
    Key, st.sampled_from(["moving-gc", "shapes"]), FAULTS.map(str), st.sampled_from("ab")
)
EXPECTATIONS = st.builds(Expectation, st.none() | st.sets(KEYS, max_size=3))
PASSING = Result("shapes", evidence={"cases_run": 1})


def answer_to(*results):
    return answer(("build", judge(each)) for each in results)


@seeded
@given(RESULTS, EXPECTATIONS)
def test_a_pass_has_evidence_and_nothing_against_it(result, expected):
    against = result.findings or result.doubts or result.trouble or result.skip_reason
    is_clean = bool(result.evidence) and not against

    assert (judge(result).grade is Grade.PASSED) == is_clean
    assert is_clean or judge(result, expected).grade is not Grade.PASSED


@seeded
@given(RESULTS)
def test_knowing_every_finding_excuses_nothing_else(result):
    grade = judge(result, Expectation(keys_of(result))).grade

    if grade is Grade.EXPECTED:
        assert not any([result.doubts, result.trouble, result.skip_reason])
        assert Outcome.FAILED_TO_START not in [each.ending.outcome for each in result.findings]
    else:
        assert grade.is_red or not result.findings


@seeded
@given(RESULTS, EXPECTATIONS)
def test_only_a_finding_or_a_vanished_one_counts_against_a_build(result, expected):
    judgement = judge(result, expected)

    assert judgement.grade is not Grade.FINDING or result.findings or judgement.change.vanished


@seeded
@given(RESULTS, EXPECTATIONS)
def test_with_a_doubt_nothing_is_green(result, expected):
    assert judge(replace(result, doubts=["unsure"]), expected).grade.is_red


@seeded
@given(st.lists(RESULTS, max_size=4), RESULTS)
def test_no_further_result_makes_a_red_run_good(results, more):
    if any(judge(each).grade.is_red for each in results):
        assert Answer.GOOD not in (answer_to(*results), answer_to(*results, more))
    assert answer_to(*results, more) == answer_to(more, *results)


def test_a_run_needs_something_of_each_build_to_have_run():
    skipped = Result("hot-calls", skip_reason="no JIT")

    assert answer_to(PASSING, skipped) is Answer.GOOD
    assert answer_to() is answer_to(skipped) is Answer.NO_ANSWER
    assert answer([("a", judge(PASSING)), ("b", judge(skipped))]) is Answer.NO_ANSWER
    assert answer_to(PASSING, replace(skipped, scenario="moving-gc")) is Answer.NO_ANSWER


@pytest.mark.parametrize(
    ("finding", "wanted", "grade"),
    [
        (Finding(crash("SIGSEGV in a"), "m", ""), "SEGV", Grade.EXPECTED),
        (Finding(crash("SIGSEGV in a"), "m", ""), "SIGILL", Grade.FINDING),
        (Finding(crash(), "m", "", provoked=False), None, Grade.FINDING),
        (None, None, Grade.INCONCLUSIVE),
    ],
)
def test_a_reproduction_must_be_provoked_and_fit(finding, wanted, grade):
    result = replace(PASSING, findings=[finding] if finding else [])

    assert judge(result, Expectation(reproductions=(Reproduction(wanted),))).grade is grade


@pytest.mark.parametrize("verdict", Verdict)
def test_a_fixed_build_is_graded_by_its_verdict(verdict):
    result = replace(PASSING, comparison=Comparison((Ruling(verdict, "", ""),)))
    grades = {Verdict.FIXED: Grade.PASSED, Verdict.NOT_FIXED: Grade.FINDING}

    assert judge(result).grade is grades.get(verdict, Grade.INCONCLUSIVE)
    assert judge(replace(result, evidence={})).grade.is_red
    assert judge(replace(result, trouble=Outcome.ERROR)).grade is Grade.ERROR


@seeded
@given(RESULTS, st.sampled_from(["passed", "failed", "error", "skipped", "xfailed"]))
def test_pytest_cannot_make_a_pass(result, status):
    grade = of_its_test(judge(result), status, "").grade

    assert (grade is Grade.PASSED) == (judge(result).grade is Grade.PASSED and status == "passed")
    assert grade.is_red == (status in ("failed", "error"))


@pytest.mark.parametrize(
    "second", [path_of(".A.A."), path_of(".A") + path_of(".A", "instance"), path_of(".AB")]
)
def test_one_known_window_hides_no_other(second):
    known = Expectation(keys_of(swept(path_of(".A"))))

    assert judge(swept(path_of(".A")), known).grade is Grade.EXPECTED
    assert len(judge(swept(second), known).change.new) == 1


def test_an_entry_of_format_1_covers_every_victim_and_stage():
    known = Expectation({Key("moving-gc", "A", "Backup.call")})

    assert judge(swept(path_of("A.A"), path_of("A", "instance")), known).grade is Grade.EXPECTED
    assert judge(swept(path_of(".")), known).change.vanished


@pytest.mark.parametrize("entry", [lambda key: key, lambda key: replace(key, window=None)])
def test_nothing_vanishes_from_where_a_run_did_not_look(entry):
    known = Expectation([entry(key) for key in keys_of(swept(path_of("A", "instance")))])

    assert judge(swept(path_of("."), victims=("static",)), known).grade is Grade.PASSED
    assert not judge(swept(path_of("."), doubts=["unsure"]), known).change
    assert judge(swept(path_of(".")), known).grade is Grade.FINDING
