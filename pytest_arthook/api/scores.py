"""Reads the JSON of earlier runs into a scoreboard."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.scoreboard import Entrant, Score, Scoreboard
from pytest_arthook.results.judge import Grade


def read_scoreboard(files: Iterable[Path]) -> Scoreboard:
    """Each file is from `check --json`, or from the suite under `--arthook-json`."""
    return Scoreboard(score for file in files for score in _scores_in(file))


def _scores_in(file: Path) -> list[Score]:
    try:
        document = json.loads(file.read_bytes())
        records = document.get("scenarios") or document.get("results")
        if not records or document.get("finished") is False:
            reason = document.get("error", "it has no results, or did not finish")
            raise UsageError(f"{file} is of a run with no answer: {reason}")
        return list(map(_score, records))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{file} is not what `arthook check --json` prints") from None


def _score(record: Mapping[str, Any]) -> Score:
    findings = [f"{each['method']}: {each['summary']}" for each in record["findings"]]
    return Score(
        Entrant(
            str(record["build"]), str(record["build_hash"] or "unknown"), str(record["device"])
        ),
        str(record["name"]),
        Grade(record["grade"]),
        str(record["outcome"]),
        int(record["evidence"].get("cases_skipped", 0)),
        tuple(findings or [str(record["detail"])]),
    )
