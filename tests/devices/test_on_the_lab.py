"""The shell and the log, against a real adbd."""

import re
from contextlib import closing

import pytest

from pytest_arthook.core.errors import DeviceError, DeviceTimeout
from pytest_arthook.devices.evidence import native_crash_of
from pytest_arthook.devices.log_stream import LogStream
from pytest_arthook.devices.logcat import Logcat
from tests.support.project import wait_until


@pytest.fixture
def log(lab):
    lab.shell("log -t old from before")
    with closing(LogStream(lab)) as stream:
        stream.sync()
        yield Logcat(stream)


def test_streams_and_status(lab):
    result = lab.shell("echo out; echo err >&2; exit 3", check=False)

    assert (result.stdout, result.stderr, result.status) == ("out", "err\n", 3)
    with pytest.raises(DeviceError, match="lab: `false` exited with 1"):
        lab.shell("false")


def test_a_talkative_command_still_meets_its_deadline(lab):
    with pytest.raises(DeviceTimeout):
        lab.shell("while :; do echo more; sleep 0.01; done", timeout_s=0.3)


def test_a_process_does_not_outlive_its_block(lab):
    with lab.spawn(["sleep", "99"]) as process:
        assert lab.shell(f"test -e /proc/{process.pid}").status == 0

    assert wait_until(lambda: lab.shell(f"test -e /proc/{process.pid}", check=False).status, 10)


def test_the_log_begins_with_the_test_and_is_not_cleared(lab, log):
    lab.shell(["log", "-p", "w", "-t", "a tag", "count: 12"])

    assert [(line.level, line.tag, line.message) for line in log.lines] == [
        ("W", "a tag", "count: 12")
    ]
    assert log.find(re.compile(r"count: \d+"), tag="a tag")
    assert not log.find("count", tag="other")
    assert log.lost is None
    assert "from before" in lab.shell("logcat -d").stdout
    with pytest.raises(DeviceTimeout, match="was not logged"):
        log.wait_for("never", timeout=0.1)


@pytest.mark.parametrize(
    "loss", ["pkill -9 -f '[l]ogcat -v'", "log -t chatty 'uid=2000 expire 9 lines'"]
)
def test_lost_lines_are_said(lab, log, loss):
    lab.shell(loss, check=False)

    assert wait_until(lambda: log.lost, 10)
    lab.shell("log -t new after")
    log.sync()
    assert log.since_now().lost is None


def test_of_two_crashes_with_one_pid_the_last_counts():
    line = "01-01 {} 77 77 F libc    : Fatal signal {}, code 1 in tid 77 (a), pid 77 (a)\n"
    text = line.format("10:00:00.000", "6 (SIGABRT)") + line.format("11:00:00.000", "11 (SIGSEGV)")

    assert native_crash_of(77, text).signal == "SIGSEGV"
    assert native_crash_of(78, text) is None
