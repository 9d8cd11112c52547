"""Gathers the results, from this process or from xdist's workers, and writes the reports."""

from pathlib import Path
from typing import Any

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.files import ReportFiles
from pytest_arthook.reports.record import Record, Subject, make_record
from pytest_arthook.reports.summary import closing_lines
from pytest_arthook.stress.result import Result


class Reporting:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._records: dict[str, Record] = {}
        chosen = (config.getoption(f"arthook_{name}") for name in ("json", "junit", "html"))
        folder = config.invocation_params.dir
        self._files = ReportFiles(
            *(folder / Path(each).expanduser() if each else None for each in chosen)
        )
        self._files.check()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        record = getattr(report, "arthook", None)
        if record is None and report.failed and report.when not in ("setup", "call", "teardown"):
            record = _of_dead_worker(report)
        if record is None:
            return
        # An error in tearing down does not hide a finding.
        if self._records.get(report.nodeid, {}).get("status") != "failed":
            self._records[report.nodeid] = record
        if record["attachments"]:
            self._let_junit_keep_output()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """pytest calls this after Ctrl-C too."""
        if hasattr(self._config, "workerinput"):
            return
        try:
            self._files.write(list(self._records.values()))
        except UsageError as error:
            self._config.get_terminal_writer().line(f"\nERROR: {error}", red=True)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._records:
            terminalreporter.section("arthook")
            for line in closing_lines(list(self._records.values())):
                terminalreporter.line(line)

    def _let_junit_keep_output(self) -> None:
        """Attachments are lines of a test's output, which --junitxml leaves out by default."""
        for plugin in self._config.pluginmanager.get_plugins():
            if type(plugin).__name__ == "LogXML" and vars(plugin).get("logging") == "no":
                vars(plugin)["logging"] = "system-out"


def _of_dead_worker(report: pytest.TestReport) -> Record:
    result = Result("worker", doubts=[report.longreprtext])
    record = make_record(Subject(report.nodeid, "unknown"), result, Path(), 0)
    return {**record, "status": "error", "outcome": "error"}
