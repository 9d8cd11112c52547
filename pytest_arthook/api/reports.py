"""What the functions return."""

from dataclasses import dataclass

from pytest_arthook.results.art_names import ArtName
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import Answer, Grade
from pytest_arthook.results.record import UNFINISHED, Record, answer_of
from pytest_arthook.results.verdicts import Comparison, Verdict, worst
from pytest_arthook.results.windows import Window


@dataclass(frozen=True)
class Report:
    """Of `check`, `sweep`, `hammer` or `run_main`."""

    records: tuple[Record, ...]
    # The changes from the known findings, or that there are none.
    known: tuple[str, ...] = ()
    # Files that could not be written.
    problems: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        """So that `assert check(...)` cannot pass a build that has a finding."""
        return self.answer is Answer.GOOD

    @property
    def answer(self) -> Answer:
        if self.problems or any(record.name == UNFINISHED for record in self.records):
            return Answer.NO_ANSWER
        return answer_of(self.records)

    @property
    def findings(self) -> list[Finding]:
        return [finding for record in self.records for finding in record.result.findings]

    @property
    def windows(self) -> list[Window]:
        return [finding.window for finding in self.findings if finding.window]


@dataclass(frozen=True)
class CompareReport(Report):
    """For each device and scenario, the repro's record comes before the fixed build's."""

    @property
    def comparisons(self) -> dict[tuple[str, str], Comparison]:
        """By device and scenario."""
        pairs = ((x.subject.device, x.name, x.result.comparison) for x in self.records)
        return {(device, scenario): pair for device, scenario, pair in pairs if pair}

    @property
    def verdict(self) -> Verdict:
        telling = (each for each in self.records if each.grade is not Grade.SKIPPED)
        verdict = worst(x.result.comparison.verdict for x in telling if x.result.comparison)
        is_unsure = self.answer is Answer.NO_ANSWER and (
            2 * len(self.comparisons) != len(self.records) or verdict is Verdict.FIXED
        )
        return worst([verdict, Verdict.INCONCLUSIVE]) if is_unsure else verdict


@dataclass(frozen=True)
class SymbolsReport(Report):
    """It has a record for each ART."""

    @property
    def arts(self) -> dict[str, list[ArtName]]:
        """What the build wants of each, by the name of its file or its device."""
        return {x.subject.device: x.result.art_names or [] for x in self.records}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results up to then."""

    def __init__(self, records: tuple[Record, ...]) -> None:
        super().__init__()
        self.records = records
