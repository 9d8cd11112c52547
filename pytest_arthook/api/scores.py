"""Reads the JSON of earlier runs into a scoreboard."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.scoreboard import NARROWED, Column, Score, Scoreboard
from pytest_arthook.reports.summary import NO_BUILD
from pytest_arthook.results.judge import Grade
from pytest_arthook.results.record import UNFINISHED


def read_scoreboard(files: Iterable[Path]) -> Scoreboard:
    """Each file is from `check --json`, or from the suite under `--arthook-json`."""
    return Scoreboard(score for file in files for score in _scores_in(file))


def _scores_in(file: Path) -> list[Score]:
    try:
        document = json.loads(file.read_bytes())
        records = document.get("scenarios") or document.get("results")
        is_cut_short = document.get("finished") is False or any(
            each.get("name") == UNFINISHED for each in records or ()
        )
        if not records or is_cut_short:
            reason = document.get("error", "it has no results, or did not finish")
            raise UsageError(f"{file} is of a run with no answer: {reason}")
        is_check = "scenarios" in document
        return [_score(x, is_whole=is_check or _is_of_the_suite(x["test"])) for x in records]
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
        raise UsageError(f"{file} is not what `arthook check --json` prints") from None


def _score(record: Mapping[str, Any], *, is_whole: bool) -> Score:
    """A sweep, the hammer or a marker runs a part of a scenario. Only its faults count."""
    lines = (f"{each['method']}: {each['summary']}" for each in record["findings"])
    # The method of a fault in no window or case is the scenario, which the scoreboard names anyway.
    findings = [each.removeprefix(f"{record['name']}: ") for each in lines]
    grade, outcome = Grade(record["grade"]), str(record["outcome"])
    if grade is Grade.PASSED and not is_whole:
        grade, outcome = Grade.SKIPPED, NARROWED
    build, build_hash = record["build"] or NO_BUILD, record["build_hash"] or "unknown"
    return Score(
        Column(str(build), str(build_hash), str(record["device"])),
        str(record["name"]),
        grade,
        outcome,
        int(record["evidence"].get("cases_skipped", 0)),
        tuple(findings or [str(record["detail"])]),
    )


def _is_of_the_suite(test: str) -> bool:
    """A user's test can have that name too. A file outside pytest's root has none in the id."""
    return re.match(r"(.*test_conformance\.py)?::test_scenario\[", test) is not None
