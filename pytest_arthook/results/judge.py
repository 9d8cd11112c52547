"""The one judge. The markers, the suite and every command take their verdict from here."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum

from pytest_arthook.results.findings import Finding
from pytest_arthook.results.known import Change, Key, change_in
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import MOVING_GC, Result
from pytest_arthook.results.verdicts import Comparison, Verdict

NO_EVIDENCE = "nothing failed, but nothing shows that anything ran"


class Answer(IntEnum):
    """Of a whole run. `arthook` exits with it."""

    GOOD = 0
    FINDING = 1
    NO_ANSWER = 2


class Grade(Enum):
    PASSED = "passed"
    # Its findings are known, or are those that a repro must have.
    EXPECTED = "expected"
    SKIPPED = "skipped"
    FINDING = "finding"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"

    @property
    def status(self) -> str:
        """What pytest and JUnit call it."""
        failures = (Grade.FINDING, Grade.INCONCLUSIVE)
        return "failed" if self in failures else {"expected": "xfailed"}.get(self.value, self.value)

    @property
    def is_red(self) -> bool:
        return self in (Grade.FINDING, Grade.INCONCLUSIVE, Grade.ERROR)


@dataclass(frozen=True)
class Reproduction:
    """A fault that a build must show under provocation."""

    # A diagnosis's name, a part of the signature, or a function on the stack. None for any.
    signature: str | None = None

    def is_met_by(self, finding: Finding) -> bool:
        ending = finding.ending
        if not finding.provoked or ending.outcome is Outcome.FAILED_TO_START:
            return False
        names = [ending.signature, ending.diagnosis.name if ending.diagnosis else ""]
        names += [frame.function or "" for frame in (ending.crash.frames if ending.crash else ())]
        return self.signature is None or any(self.signature in name for name in names)


@dataclass(frozen=True)
class Expectation:
    known: Collection[Key] | None = None
    # Any one of these must be met.
    reproductions: tuple[Reproduction, ...] = ()
    # It is the repro of a pair, whose verdict is on the fixed build's result.
    is_repro: bool = False


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    # An `Outcome`; for the fixed build of a pair, a `Verdict`.
    outcome: str
    # One line.
    detail: str
    # Why the grade is not the one that the outcome suggests.
    reason: str = ""
    change: Change = field(default_factory=Change)


NOTHING_EXPECTED = Expectation()
# A test that passes though its result did not has caught that failure, so it expected it.
_GRADE_OF_STATUS = {
    "passed": Grade.EXPECTED,
    "xfailed": Grade.EXPECTED,
    "skipped": Grade.SKIPPED,
    "failed": Grade.FINDING,
    "error": Grade.ERROR,
}


def judge(result: Result, expected: Expectation = NOTHING_EXPECTED) -> Judgement:
    """Green only for a result that passed with evidence, or whose every finding is expected."""
    plain = judge_alone(result)
    if result.comparison is not None and result.trouble is None:
        return _of_a_fix(result.comparison, result, plain)
    if plain.grade is Grade.ERROR:
        return plain
    if expected.is_repro and result.findings:
        return replace(plain, grade=Grade.EXPECTED)
    if wanted := expected.reproductions:
        if any(each.is_met_by(finding) for each in wanted for finding in result.findings):
            return replace(plain, grade=Grade.EXPECTED, reason="reproduced")
        grade = Grade.FINDING if result.findings else Grade.INCONCLUSIVE
        return replace(plain, grade=grade, reason=not_reproduced(wanted))
    if expected.known is None or not (result.findings or plain.grade is Grade.PASSED):
        return plain
    if change := change_in(result, expected.known):
        return replace(plain, grade=Grade.FINDING, reason="\n".join(change.lines()), change=change)
    if not result.findings:
        return plain
    if result.doubts or result.trouble or result.skip_reason is not None:
        reason = "its findings are known, but others could have gone unseen"
        return replace(plain, grade=Grade.INCONCLUSIVE, reason=reason)
    return replace(plain, grade=Grade.EXPECTED, reason="known")


def answer(judged: Iterable[tuple[str | None, Judgement]]) -> Answer:
    """Of a run, from each judgement and its build. A build of which nothing ran has no answer."""
    by_build: dict[str | None, set[Grade]] = {}
    for build, judgement in judged:
        by_build.setdefault(build, set()).add(judgement.grade)
    grades = {grade for each in by_build.values() for grade in each}
    if Grade.FINDING in grades:
        return Answer.FINDING
    if not grades or any(each.is_red for each in grades) or {Grade.SKIPPED} in by_build.values():
        return Answer.NO_ANSWER
    return Answer.GOOD


def not_reproduced(wanted: Iterable[Reproduction]) -> str:
    faults = " or ".join(each.signature or "a fault" for each in wanted)
    return f"not reproduced: the build did not show {faults} under provocation"


def of_its_test(
    judgement: Judgement | None, status: str, said: str, outcome: str | None = None
) -> Judgement:
    """With pytest's `status`, as a body can fail after its stress, and a user can expect a failure.

    `judgement` is None if the test ended before it had a result.
    """
    if judgement and judgement.grade.status == status:
        return judgement
    if judgement and judgement.grade is not Grade.PASSED and status != "error":
        return replace(judgement, grade=_GRADE_OF_STATUS[status])
    return Judgement(
        _GRADE_OF_STATUS[status], outcome or status.replace("xfailed", "skipped"), said
    )


def judge_alone(result: Result) -> Judgement:
    """With nothing expected of it."""
    if result.findings:
        ending = result.findings[0].ending
        return Judgement(Grade.FINDING, ending.outcome.value, ending.detail)
    doubt = next(iter(result.doubts), "").partition("\n")[0]
    if result.trouble is not None:
        return Judgement(Grade.ERROR, result.trouble.value, doubt)
    if result.doubts:
        return Judgement(Grade.INCONCLUSIVE, Outcome.INCONCLUSIVE.value, doubt)
    if result.skip_reason is not None:
        # It is what the tool is for, so a run without it must not look like one that passed.
        grade = Grade.INCONCLUSIVE if result.scenario == MOVING_GC else Grade.SKIPPED
        return Judgement(grade, Outcome.SKIPPED.value, result.skip_reason)
    if not result.evidence:
        return Judgement(Grade.INCONCLUSIVE, Outcome.INCONCLUSIVE.value, NO_EVIDENCE)
    figures = ", ".join(f"{name}={value}" for name, value in result.evidence.items())
    return Judgement(Grade.PASSED, Outcome.PASSED.value, figures)


def _of_a_fix(pair: Comparison, result: Result, plain: Judgement) -> Judgement:
    verdict = pair.verdict
    if verdict is Verdict.NOT_REPRODUCED and pair.is_one_of_several and not plain.grade.is_red:
        return replace(plain, grade=Grade.SKIPPED, outcome=verdict.value)
    if verdict is Verdict.FIXED and not result.evidence:
        return Judgement(Grade.INCONCLUSIVE, Verdict.INCONCLUSIVE.value, NO_EVIDENCE)
    grades = {Verdict.FIXED: Grade.PASSED, Verdict.NOT_FIXED: Grade.FINDING}
    return replace(plain, grade=grades.get(verdict, Grade.INCONCLUSIVE), outcome=verdict.value)
