"""Runs host programs, each with a deadline and with no child left behind."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from pytest_arthook.core.errors import ToolError

QUOTED_LINES = 25
_PR_SET_PDEATHSIG = 1


class ToolFailed(ToolError):
    """A host program exited with an error."""

    def __init__(self, program: str, status: int, output: str) -> None:
        tail = "\n".join(output.strip().splitlines()[-QUOTED_LINES:])
        super().__init__(f"{program} exited with {status}:\n{tail}")
        self.output = output


def require(program: str, remedy: str) -> Path:
    found = shutil.which(program)
    if found is None:
        raise ToolError(f"{program} is not installed. {remedy}")
    return Path(found)


def run(
    argv: Sequence[str | Path],
    *,
    timeout_s: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Returns the program's output, both streams merged. `env` adds to the environment."""
    program = Path(argv[0]).name
    try:
        process = subprocess.Popen(
            argv,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            preexec_fn=_dying_with_us(),
        )
    except OSError as error:
        raise ToolError(f"cannot run {program}: {error.strerror}") from error
    with process:
        try:
            output, _ = process.communicate(timeout=timeout_s)
        except subprocess.TimeoutExpired:
            raise ToolError(f"{program} did not finish within {timeout_s:g} s") from None
        finally:
            if process.returncode is None:
                _kill_with_children(process)
    if process.returncode != 0:
        raise ToolFailed(program, process.returncode, output)
    return output


def _dying_with_us() -> Callable[[], object] | None:
    """Even if this process is killed, where the system can see to that."""
    if sys.platform != "linux":
        return None
    return partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)


def _kill_with_children(process: "subprocess.Popen[str]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
