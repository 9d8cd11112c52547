"""Gathers the records, from this process or from xdist's workers, and writes the reports."""

import sys
from pathlib import Path
from typing import Any

import pytest

from pytest_arthook.core.options import AllOptions, path_of
from pytest_arthook.plugin.transport import attached
from pytest_arthook.reports.files import ReportFile, asked_for, begin_reports, write_reports
from pytest_arthook.reports.summary import closing_lines
from pytest_arthook.results.judge import Answer, Grade
from pytest_arthook.results.record import (
    NOTHING_RAN,
    UNFINISHED,
    Record,
    Subject,
    answer_of,
    trouble_record,
    unfinished_record,
)

_RAN_TO_ITS_END = (
    pytest.ExitCode.OK,
    pytest.ExitCode.TESTS_FAILED,
    pytest.ExitCode.NO_TESTS_COLLECTED,
)


class Reporting:
    def __init__(self, config: pytest.Config, options: AllOptions) -> None:
        self._config = config
        self._records: dict[str, Record] = {}
        self._is_worker = hasattr(config, "workerinput")
        self._files = asked_for(options)
        self._results = Path(options["results"])
        if not self._is_worker:
            self._begun = [*self._files, *_junit_of_pytest(config)]
            begin_reports(self._begun, options)
            config.add_cleanup(self._say_why_it_never_ran)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        record = attached(report, None if self._is_worker else self._results)
        if record is None and report.failed and report.when not in ("setup", "call", "teardown"):
            subject = Subject(report.nodeid, "unknown")
            record = trouble_record(subject, "worker", report.longreprtext)
        if record is None:
            return
        if not _stands(self._records.get(report.nodeid), report):
            self._records[report.nodeid] = record
        if record.attachments:
            self._let_junit_keep_output()

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        """Also for `pytest.exit`, and for errors in collecting."""
        self._end_early(str(excinfo.value) or "it was interrupted")

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """pytest calls this after Ctrl-C too. It comes before pytest writes its own JUnit."""
        if self._is_worker:
            return
        self._begun = []
        if session.shouldstop or session.shouldfail or session.exitstatus not in _RAN_TO_ITS_END:
            self._end_early(str(session.shouldstop or session.shouldfail or _why_it_gave_up()))
        records = list(self._records.values())
        # A user's own skip is their own verdict.
        judged = [x for x in records if x.grade is not Grade.SKIPPED or x.result.skip_reason]
        if judged and answer_of(judged) is not Answer.GOOD and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
            red = [f"{x.subject.test}: {x.judgement.detail}" for x in judged if x.grade.is_red]
            self._say_error("\n".join(red) or NOTHING_RAN)
        for problem in write_reports(self._files, records):
            self._say_error(problem)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._records:
            terminalreporter.section("arthook")
            for line in closing_lines(list(self._records.values())):
                terminalreporter.line(line)

    def _say_why_it_never_ran(self) -> None:
        """pytest has no session to finish if it refuses its options."""
        write_reports(self._begun, [unfinished_record(_why_it_gave_up())])

    def _end_early(self, why: str) -> None:
        if self._is_worker or UNFINISHED in self._records:
            return
        record = self._records[UNFINISHED] = unfinished_record(why)
        for plugin in self._junit_plugins():
            plugin.pytest_collectreport(pytest.CollectReport(UNFINISHED, "failed", record.text, []))

    def _let_junit_keep_output(self) -> None:
        """Attachments are lines of a test's output, which --junitxml leaves out by default."""
        for plugin in self._junit_plugins():
            if vars(plugin).get("logging") == "no":
                vars(plugin)["logging"] = "system-out"

    def _junit_plugins(self) -> list[Any]:
        plugins = self._config.pluginmanager.get_plugins()
        return [plugin for plugin in plugins if type(plugin).__name__ == "LogXML"]

    def _say_error(self, text: str) -> None:
        self._config.get_terminal_writer().line(f"\nERROR: {text}", red=True)


def _junit_of_pytest(config: pytest.Config) -> list[ReportFile]:
    """pytest writes it only at the end, so a killed run would leave the last one's."""
    given = config.getoption("xmlpath", None)
    return [ReportFile("junit", config.invocation_params.dir / path_of(given))] if given else []


def _why_it_gave_up() -> str:
    """pytest tidies up while the error that ended it is on its way out."""
    return str(sys.exc_info()[1] or "") or "pytest gave up"


def _stands(earlier: Record | None, report: pytest.TestReport) -> bool:
    """An error in tearing down hides no failure, and a retry no fault."""
    if earlier is None:
        return False
    if report.when == "teardown":
        return earlier.grade.status == "failed"
    return earlier.outlasts_a_retry
