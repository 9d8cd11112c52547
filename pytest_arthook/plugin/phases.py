"""Runs the stress before a test's body, and puts the test's record on its report."""

import warnings
from collections.abc import Callable, Generator
from dataclasses import replace

import pytest

from pytest_arthook.core.errors import ArthookError, DeviceLost
from pytest_arthook.core.text import printable
from pytest_arthook.plugin.apps import look_at_app
from pytest_arthook.plugin.cases import case_of
from pytest_arthook.plugin.distribution import IS_REMOTE
from pytest_arthook.plugin.late_markers import ACTED_ON
from pytest_arthook.plugin.markers import interleave_markers, stress_marker
from pytest_arthook.plugin.short_names import borrows_device
from pytest_arthook.plugin.stresses import run_interleavings, run_stress
from pytest_arthook.plugin.transport import attach
from pytest_arthook.plugin.trial import Trial, Trouble
from pytest_arthook.reports.attachments import attachment_lines
from pytest_arthook.reports.properties import properties
from pytest_arthook.results.judge import NOTHING_EXPECTED, not_reproduced, of_its_test
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.record import Record
from pytest_arthook.results.result import Result

FOUND_BEFORE = "an earlier attempt at this test met this fault, which no retry can undo"

_BODY_BEGAN = pytest.StashKey[bool]()


def _is_ours(item: pytest.Item) -> bool:
    return case_of(item) is not None or "arthook_trial" in getattr(item, "fixturenames", ())


class Phases:
    def __init__(self, trial_of: Callable[[pytest.Item], Trial]) -> None:
        self._trial_of = trial_of
        # By test. A rare crash stands, whichever plugin runs its test again.
        self._findings: dict[str, Record] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if found := self._findings.get(item.nodeid):
            self._trial_of(item).record = found
            pytest.fail(f"{FOUND_BEFORE}\n\n{found.text}", pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        if not _is_ours(pyfuncitem):
            return (yield)
        trial = self._trial_of(pyfuncitem)
        if borrows_device(pyfuncitem):
            pyfuncitem.funcargs["device"] = trial.device
        acted_on = pyfuncitem.stash[ACTED_ON] = {"reproduces"}
        for each in interleave_markers(pyfuncitem):
            run_interleavings(trial, each)
            acted_on.add("interleave")
        if marker := stress_marker(pyfuncitem):
            run_stress(trial, marker)
            acted_on.add("moving_gc_stress")
        pyfuncitem.stash[_BODY_BEGAN] = True
        try:
            returned = yield
        except (Exception, pytest.fail.Exception):
            if trial.app is not None:
                look_at_app(trial, trial.app, body_failed=True)
            raise
        if trial.app is not None:
            look_at_app(trial, trial.app, body_failed=False)
        if wanted := trial.expected.reproductions:
            survived = f"\n\n{trial.record.text}" if trial.record else ""
            pytest.fail(not_reproduced(wanted) + survived, pytrace=False)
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
        if isinstance(error, DeviceLost | Trouble) or (
            isinstance(error, ArthookError) and _BODY_BEGAN not in item.stash
        ):
            _make_it_an_error(report, error)
        record = self._record(item, report, error)
        if record.outlasts_a_retry:
            self._findings.setdefault(item.nodeid, record)
        is_remote = getattr(item.config, "workerinput", {}).get(IS_REMOTE, False)
        attach(record, report, with_files=is_remote)
        if call.when != "teardown":
            item.user_properties += properties(record).items()
            item.add_report_section(call.when, "stdout", attachment_lines(record))
        return report

    def _record(self, item: pytest.Item, report: pytest.TestReport, error: object) -> Record:
        trial = self._trial_of(item)
        # Of a test that asked for no stress, its own body is all the evidence there is.
        own = Result(item.name, evidence={"body": "passed"} if report.passed else {})
        record = trial.record or trial.keep(own, NOTHING_EXPECTED)
        status = "error" if report.failed and report.when != "call" else str(report.outcome)
        status = "xfailed" if report.skipped and hasattr(report, "wasxfail") else status
        outcome = Outcome.DEVICE_LOST.value if isinstance(error, DeviceLost) else None
        said = printable(str(error).partition("\n")[0])
        judgement = None if record.result is own and not report.passed else record.judgement
        return replace(
            record,
            judgement=of_its_test(judgement, status, said, outcome),
            failure=report.longreprtext if report.failed else None,
        )


def _make_it_an_error(report: pytest.TestReport, error: ArthookError) -> None:
    """pytest and JUnit call it an error only outside the call phase."""
    report.outcome, report.longrepr = "failed", printable(str(error))
    report.when = "setup" if report.when == "call" else report.when
    vars(report).pop("wasxfail", None)
