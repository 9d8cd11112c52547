"""Carries a record on pytest's report, which xdist's workers send as plain data."""

import base64
import pickle

import pytest

from pytest_arthook.results.record import Record


def attach(record: Record, report: pytest.TestReport) -> None:
    vars(report)["arthook"] = base64.b64encode(pickle.dumps(record)).decode()


def attached(report: pytest.TestReport) -> Record | None:
    """It comes from this run's own workers, which can have the controller run any code anyway."""
    packed = getattr(report, "arthook", None)
    record: Record | None = pickle.loads(base64.b64decode(packed)) if packed else None
    return record
