"""The commands as typed functions."""

import subprocess
import sys

import pytest

import pytest_arthook
from pytest_arthook import Answer, ArthookError, Outcome, Verdict, compare, sweep, triage
from pytest_arthook.api import commands
from pytest_arthook.results.result import Result
from pytest_arthook.rig.worker_pool import WorkerPool
from tests.support.project import ROOT, TIMEOUT_S

TYPED = """
from pytest_arthook import Answer, Build, Device, Logcat, RunMain, StressFigures, compare, sweep

def test_it(
    device: Device, build: Build, logcat: Logcat, stress: StressFigures, run_main: RunMain
) -> None:
    assert device.api + stress.class_moves + len(run_main("Main.java", timeout=1) + build.name)

answer: Answer = compare("a.aar", "b.aar", devices=["lab"]).answer
sweep("a.aar", stall="long")
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.lab
def test_a_sweep_on_two_devices_at_once():
    report = sweep("sample:repro", devices=["lab", "lab"], victims="static", stages=["call"])

    assert (report.answer, bool(report)) == (Answer.FINDING, False)
    assert [each.subject.device for each in report.records] == ["lab", "lab-2"]
    assert {(each.method, each.ending.outcome) for each in report.windows} == {
        ("Backup.call", Outcome.CRASHED)
    }


@pytest.mark.lab
def test_compare():
    report = compare(
        "sample:repro", "sample:fixed", devices="lab", victims=["static"], stages="call", calls=100
    )

    assert (report.verdict, bool(report)) == (Verdict.FIXED, True)


def test_triage():
    report = triage(ROOT / "tests/data/crash-logs/a13_arm64_tombstone_full.txt")

    assert (report.answer, report.crashes[0].crash.kind) == (Answer.FINDING, "native")


def test_bad_input_raises():
    with pytest.raises(ArthookError, match="there is no victim 'x'"):
        sweep("sample:repro", devices=["lab"], victims=["x"])
    with pytest.raises(TypeError, match="'device'"):
        sweep("sample:repro", device="lab")


def test_every_export_is_there_and_no_package_hides_a_function():
    assert all(callable(getattr(pytest_arthook, name)) for name in pytest_arthook.__all__)


def test_a_type_checker_sees_the_exports(tmp_path):
    (tmp_path / "user.py").write_text(TYPED)
    command = [sys.executable, "-m", "mypy", tmp_path / "user.py"]

    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT_S)

    [error] = [line for line in checked.stdout.splitlines() if "error:" in line]
    assert 'Argument "stall" to "sweep" has incompatible type' in error


@pytest.mark.lab
def test_an_error_on_a_second_worker_is_not_taken_for_ctrl_c(monkeypatch):
    def fails_once(name, *arguments):
        if name == "throws":
            raise ZeroDivisionError
        return Result(name, evidence={"ran": 1})

    monkeypatch.setattr(commands, "run_named", fails_once)
    monkeypatch.setattr(WorkerPool, "_help", lambda pool, *_, **__: interrupted(pool))

    with pytest.raises(ZeroDivisionError):
        pytest_arthook.check("sample:rooted", devices="lab", scenarios=["shapes", "throws"], jobs=2)


def interrupted(pool):
    """As any launch is, once the run is cancelled."""
    assert pool._cancelled.wait(TIMEOUT_S)
    raise KeyboardInterrupt
