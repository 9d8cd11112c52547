"""Runs the stress before a test's body, judges what follows, and puts the result on the report."""

import warnings
from collections.abc import Callable, Generator
from typing import Any

import pytest

from pytest_arthook.core.errors import ArthookError, DeviceLost
from pytest_arthook.core.text import printable
from pytest_arthook.plugin.cases import case_of
from pytest_arthook.plugin.late_markers import ACTED_ON
from pytest_arthook.plugin.markers import stress_marker
from pytest_arthook.plugin.short_names import borrows_device
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.reports.record import attachment_lines, properties
from pytest_arthook.stress.result import Result

_BODY_BEGAN = pytest.StashKey[bool]()


def _is_ours(item: pytest.Item) -> bool:
    return case_of(item) is not None or "arthook_trial" in getattr(item, "fixturenames", ())


class Phases:
    def __init__(self, trial_of: Callable[[pytest.Item], Trial]) -> None:
        self._trial_of = trial_of

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        if not _is_ours(pyfuncitem):
            return (yield)
        trial = self._trial_of(pyfuncitem)
        if borrows_device(pyfuncitem):
            pyfuncitem.funcargs["device"] = trial.device
        acted_on = pyfuncitem.stash[ACTED_ON] = {"reproduces"}
        if marker := stress_marker(pyfuncitem):
            trial.run_stress(marker)
            acted_on.add("moving_gc_stress")
            _require_reproduction(trial)
        pyfuncitem.stash[_BODY_BEGAN] = True
        try:
            returned = yield
        except (Exception, pytest.fail.Exception):
            if trial.app is not None:
                trial.judge_app(trial.app, body_failed=True)
            raise
        if trial.app is not None:
            trial.judge_app(trial.app, body_failed=False)
        _require_reproduction(trial)
        if "logcat" in pyfuncitem.fixturenames and (why := trial.log.lost):
            warnings.warn(
                pytest.PytestWarning(f"{trial.slot.name}: log lines were lost: {why}"), stacklevel=1
            )
        return returned

    # Outermost, so that it sees what xfail and skip made of the report.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not _is_ours(item) or (report.passed and call.when != "call"):
            return report
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, DeviceLost) or (
            isinstance(error, ArthookError) and _BODY_BEGAN not in item.stash
        ):
            _make_it_an_error(report, error)
        record = self._record(item, report, error)
        vars(report)["arthook"] = record
        if call.when != "teardown":
            item.user_properties += properties(record).items()
            item.add_report_section(call.when, "stdout", attachment_lines(record))
        return report

    def _record(
        self, item: pytest.Item, report: pytest.TestReport, error: object
    ) -> dict[str, Any]:
        """pytest's own verdict stands: a body can fail after its stress has passed."""
        trial = self._trial_of(item)
        record = dict(trial.record or trial.keep(Result(item.name)))
        status = "error" if report.failed and report.when != "call" else str(report.outcome)
        if status != "passed" and (record["status"] == "passed" or status == "error"):
            record["outcome"] = "device-lost" if isinstance(error, DeviceLost) else status
            record["detail"] = printable(str(error).partition("\n")[0])
        if report.failed:
            record["text"] = printable(report.longreprtext)
        return {
            **record,
            "status": "xfailed" if report.skipped and hasattr(report, "wasxfail") else status,
        }


def _require_reproduction(trial: Trial) -> None:
    if trial.expectations():
        survived = f"\n\n{trial.record['text']}" if trial.record else ""
        pytest.fail(trial.not_reproduced() + survived, pytrace=False)


def _make_it_an_error(report: pytest.TestReport, error: ArthookError) -> None:
    """pytest and JUnit call it an error only outside the call phase."""
    report.outcome, report.longrepr = "failed", printable(str(error))
    report.when = "setup" if report.when == "call" else report.when
    vars(report).pop("wasxfail", None)
