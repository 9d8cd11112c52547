"""Runs `pytest` and `arthook` as a user does: in a folder of their own, as other processes."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
TIMEOUT_S = 900
EMPTY_STRESS_TEST = """
    import pytest

    @pytest.mark.moving_gc_stress
    def test_hook():
        pass
"""
SHORT_STRESS_TEST = EMPTY_STRESS_TEST.replace("stress", "stress(calls=500)")


def wait_until(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (met := condition()):
        assert time.monotonic() < deadline, "the wait ran out"
        time.sleep(0.02)
    return met


def _hear_signals():
    """A shell starts its background jobs with Ctrl-C ignored, and nohup ignores a hang-up."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@dataclass
class Ended:
    status: int
    stdout: str
    stderr: str
    report: Path

    def __repr__(self):
        return f"status {self.status}\n{self.output[-4000:]}"

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        assert self.stdout.startswith("{"), self.output
        return json.loads(self.stdout)

    @property
    def results(self):
        """A pytest run's records, by the test's name."""
        assert self.report.exists(), self.output
        records = json.loads(self.report.read_text())["results"]
        return {each["test"].rpartition("::")[2]: each for each in records}

    @property
    def outcomes(self):
        return {name: each["outcome"] for name, each in self.results.items()}

    def refused(self, *words):
        """Whether it ended with a short message that has these words."""
        is_short = "Traceback" not in self.output and len(self.output) < 3000
        said = " ".join(self.output.split())
        return self.status in (2, 4) and is_short and all(word in said for word in words)


class Running:
    def __init__(self, command, project, report):
        self._report = report
        self._files = [report.with_suffix(suffix) for suffix in (".out", ".err")]
        with self._files[0].open("wb") as out, self._files[1].open("wb") as err:
            self.process = subprocess.Popen(
                list(map(str, [*project.prefix, *command])),
                cwd=project.path,
                env=project.env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
                preexec_fn=_hear_signals,
            )

    @property
    def output(self):
        return "".join(file.read_text(errors="replace") for file in self._files)

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def wait(self):
        status = self.process.wait(TIMEOUT_S)
        texts = (file.read_text(errors="replace") for file in self._files)
        return Ended(status, *texts, self._report)


class Project:
    def __init__(self, path):
        self.path = path
        self.python = sys.executable
        # Words before each command, and what ends those that a test leaves running on purpose.
        self.prefix, self.at_the_end = [], ExitStack()
        path.mkdir()
        self.write("pytest.ini", "[pytest]\n")
        self._token = secrets.token_hex(8)
        # Bound but not listening: no test can reach the adb server of whoever runs it.
        self._no_server = socket.socket()
        self._no_server.bind(("127.0.0.1", 0))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        self.env = {
            **inherited,
            "ARTHOOK_TEST_RUN": self._token,
            "ARTHOOK_LEASES": str(path.parent / "leases"),
            "ADB_SERVER_SOCKET": f"tcp:127.0.0.1:{self._no_server.getsockname()[1]}",
            "ADBUTILS_ADB_PATH": "/bin/false",
            "COLUMNS": "200",
        }

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file

    def start(self, *command):
        return Running(command, self, self._new_report())

    def start_pytest(self, *words):
        report = self._new_report()
        command = [self.python, "-m", "pytest", "-p", "no:cacheprovider"]
        return Running([*command, f"--arthook-json={report}", *words], self, report)

    def pytest(self, *words):
        return self.start_pytest(*words).wait()

    def start_arthook(self, *words):
        return self.start(self.python, "-m", "pytest_arthook", *words)

    def arthook(self, *words):
        return self.start_arthook(*words).wait()

    def processes(self):
        """Those that these commands started. A lab's own end with its bwrap, which is listed."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self._token.encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
        return found

    def end_leftovers(self):
        self.at_the_end.close()
        with suppress(AssertionError):
            wait_until(lambda: not self.processes(), timeout_s=10)
        left = self.processes()
        for pid in left:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._no_server.close()
        return list(left.values())

    def _new_report(self):
        return self.path.parent / f"run-{secrets.token_hex(4)}.json"
