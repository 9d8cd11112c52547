from pytest_arthook import Finding, Outcome, Result
from pytest_arthook.api.recording import record
from pytest_arthook.results.judge import NOTHING_EXPECTED
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.record import Subject


def test_no_run_overwrites_the_files_that_an_earlier_report_names(tmp_path):
    def saved(build_hash, text):
        subject = Subject("sweep[lab-core-release]", "lab", None, "core-release", build_hash)
        ending = Ending(Outcome.CRASHED, tombstone=f"{text} dump", log=f"{text} log")
        result = Result("moving-gc", [Finding(ending, "m", "")])
        return record(subject, result, NOTHING_EXPECTED, tmp_path, 0).attachments

    files = [*saved("a", "first"), *saved("b", "other"), *saved("b", "again")]

    assert [each.read_text() for each in files] == [
        f"{run} {kind}" for run in ("first", "other", "again") for kind in ("dump", "log")
    ]
