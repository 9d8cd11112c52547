"""A judged result with what it is about. Every report is made of these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.text import printable
from pytest_arthook.devices.info import DeviceInfo
from pytest_arthook.results.judge import Answer, Grade, Judgement, answer, judge, judge_alone
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result

# The name of the record that stands for whatever a run did not get to.
UNFINISHED = "unfinished"
NOTHING_RAN = "every scenario of a build was skipped, so there is no answer for it"


@dataclass(frozen=True)
class Subject:
    test: str
    device: str
    info: DeviceInfo | None = None
    build: str | None = None
    build_hash: str | None = None


@dataclass(frozen=True)
class Record:
    subject: Subject
    result: Result
    judgement: Judgement
    duration_s: float = 0
    attachments: tuple[Path, ...] = ()
    # pytest's own account, of a test that failed after or outside its stress.
    failure: str | None = None
    # Holds its whole text, of which a terminal shows a part.
    text_file: Path | None = None

    @property
    def name(self) -> str:
        return self.result.scenario

    @property
    def is_built_in(self) -> bool:
        """It is of a command or of the suite, and not of a test that the user wrote."""
        file, _, name = self.subject.test.rpartition("::")
        return not file or (
            file.endswith("test_conformance.py") and name.startswith("test_scenario[")
        )

    @property
    def title(self) -> str:
        subject = self.subject
        is_plain = self.is_built_in and subject.build
        return f"{self.name}: {subject.build} on {subject.device}" if is_plain else subject.test

    @property
    def grade(self) -> Grade:
        return self.judgement.grade

    @property
    def outcome(self) -> str:
        return self.judgement.outcome

    @property
    def outlasts_a_retry(self) -> bool:
        """A rare fault stands, even one that could not be pinned on the build."""
        endings = [*(each.ending for each in self.result.findings), *self.result.unanswered]
        return self.grade.is_red and any(each.outcome.is_fault for each in endings)

    @property
    def text(self) -> str:
        """All that there is to say."""
        saved = (f"saved: {path}" for path in self.attachments)
        return printable(self.failure or "\n".join([self.explanation, *saved]))

    @property
    def explanation(self) -> str:
        return self.explained_by([*(x.explain() for x in self.result.findings), *self.doubts])

    @property
    def doubts(self) -> list[str]:
        result = self.result
        return [f"{result.trouble or Outcome.INCONCLUSIVE}: {each}" for each in result.doubts]

    def explained_by(self, failures: Sequence[str]) -> str:
        """With these texts for its findings and doubts."""
        result, judgement = self.result, self.judgement
        parts = list(failures) or [f"{judge_alone(result).outcome}: {judgement.detail}"]
        parts += result.notes
        if judgement.reason and self.grade.is_red:
            parts.insert(0, judgement.reason)
        if pair := result.comparison:
            lines = [f"warning: {each}" for each in pair.warnings] + [
                f"{each.verdict} on {self.subject.device}: {each.subject}: {each.reason}"
                for each in pair.rulings
            ]
            parts.append("\n".join(lines))
        return "\n\n".join(parts)


def trouble_record(subject: Subject, name: str, text: str) -> Record:
    result = Result.of_trouble(name, text)
    return Record(subject, result, judge(result))


def unfinished_record(why: str) -> Record:
    text = f"the run did not finish, so its other results are not the whole answer: {why}"
    return trouble_record(Subject(UNFINISHED, "host"), UNFINISHED, text)


def answer_of(records: Iterable[Record]) -> Answer:
    return answer((each.subject.build, each.judgement) for each in records)
