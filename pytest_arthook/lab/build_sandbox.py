"""Runs the lab's build scripts in a namespace where every folder has a fixed, plain path.

make and apt cannot cope with a space in a path, and a resumed build must see the paths it saw
before. The namespace also ends every compiler when the run ends.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.errors import LabError
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain.llvm import llvm_bin

BENCH = "/tmp/lab"
# Never root, so that root and other users build the same way.
NOBODY = "65534"
DEFAULT_TIMEOUT_S = 1800


def recipe(*parts: str) -> Path:
    return device_app("lab", *parts)


def work(
    command: list[str],
    out: Path,
    inputs: Mapping[str, Path],
    *,
    env: Mapping[str, str] | None = None,
    timeout_s: float = DEFAULT_TIMEOUT_S,
) -> None:
    """Runs in `out`, beside which each input lies under its name, and device_apps/lab as `src`."""
    bwrap: list[str | Path] = ["bwrap", "--unshare-user", "--uid", NOBODY, "--gid", NOBODY]
    bwrap += ["--unshare-pid", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"]
    bwrap += ["--proc", "/proc", "--tmpfs", "/tmp", "--bind", out, f"{BENCH}/out"]
    for name, folder in {"src": recipe(), **inputs}.items():
        bwrap += ["--ro-bind", folder, f"{BENCH}/{name}"]
    path = f"{llvm_bin()}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "TMPDIR": "/tmp", "HOME": "/tmp", "LC_ALL": "C", **(env or {})}
    try:
        tools.run([*bwrap, "--chdir", f"{BENCH}/out", *command], env=variables, timeout_s=timeout_s)
    except tools.ToolFailed as failure:
        said = "\n".join(failure.output.strip().splitlines()[-tools.QUOTED_LINES :])
        raise LabError(f"assembling the lab failed in `{' '.join(command[:4])}`:\n{said}") from None


def make(
    makefile: str,
    out: Path,
    inputs: Mapping[str, Path],
    *arguments: str,
    timeout_s: float = DEFAULT_TIMEOUT_S,
) -> None:
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    command = ["make", "-s", "-f", f"../src/{makefile}", jobs, *arguments]
    work(command, out, inputs, timeout_s=timeout_s)
