"""One table of builds against scenarios, as Markdown and as HTML."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pytest_arthook.core.text import printable
from pytest_arthook.reports.templates import fill
from pytest_arthook.results.judge import Grade

NOT_RUN = "not run"
# Stands for a pass of less than a whole scenario.
NARROWED = "narrowed"
_MAX_CHARACTERS = 200
# Of two results for one cell the later in this list stands, so that no second run erases a fault.
_BEST_FIRST = (
    Grade.SKIPPED,
    Grade.PASSED,
    Grade.ERROR,
    Grade.INCONCLUSIVE,
    Grade.EXPECTED,
    Grade.FINDING,
)


@dataclass(frozen=True)
class Column:
    build: str
    build_hash: str
    device: str


@dataclass(frozen=True)
class Score:
    column: Column
    scenario: str
    grade: Grade
    outcome: str
    cases_skipped: int
    # Why it is no pass, one line each.
    reasons: tuple[str, ...]

    @property
    def text(self) -> str:
        is_partial = self.grade is Grade.PASSED and self.cases_skipped
        return f"{self.outcome}, {self.cases_skipped} skipped" if is_partial else self.outcome

    @property
    def is_marked(self) -> bool:
        return self.grade not in (Grade.PASSED, Grade.SKIPPED)


class Scoreboard:
    def __init__(self, scores: Iterable[Score]) -> None:
        self._cells: dict[tuple[Column, str], Score] = {}
        for score in scores:
            place = (score.column, score.scenario)
            both = (self._cells.get(place, score), score)
            self._cells[place] = max(both, key=lambda each: _BEST_FIRST.index(each.grade))
        self.columns = list(dict.fromkeys(column for column, _ in self._cells))
        self.scenarios = list(dict.fromkeys(scenario for _, scenario in self._cells))

    def name_of(self, column: Column) -> str:
        """Gradle gives every AAR one name, so builds that share theirs also show their hash."""
        hashes = {each.build_hash for each in self.columns if each.build == column.build}
        return column.build + (f" ({column.build_hash[:8]})" if len(hashes) > 1 else "")

    def row(self, scenario: str) -> list[Score | None]:
        return [self._cells.get((column, scenario)) for column in self.columns]

    def reasons(self, column: Column) -> list[str]:
        return [
            f"{score.scenario}: {reason[:_MAX_CHARACTERS]}"
            for score in self._cells.values()
            if score.column == column and score.is_marked
            for reason in dict.fromkeys(score.reasons)
        ]

    def markdown(self) -> str:
        titles = [_escaped(f"{self.name_of(each)} on {each.device}") for each in self.columns]
        rows = [["Scenario", *titles], ["---"] * (len(titles) + 1)]
        rows += ([_escaped(name), *map(_cell, self.row(name))] for name in self.scenarios)
        lines = [f"| {' | '.join(row)} |" for row in rows]
        for column, title in zip(self.columns, titles, strict=True):
            lines += [
                "",
                f"### {title}",
                "",
                f"The build's hash is {_escaped(column.build_hash)}.",
            ]
            reasons = [f"- {_escaped(reason)}" for reason in self.reasons(column)]
            lines += ["", *reasons] if reasons else []
        return "\n".join(lines) + "\n"

    def html(self) -> str:
        return fill("scoreboard.html.j2", board=self, not_run=NOT_RUN)


def _cell(score: Score | None) -> str:
    if score is None:
        return NOT_RUN
    return f"**{_escaped(score.text)}**" if score.is_marked else _escaped(score.text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", printable(" ".join(text.split())))
