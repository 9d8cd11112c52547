"""Checks that this machine can build and run a lab, and says what to do if not."""

import platform
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.errors import LabError
from pytest_arthook.toolchain import llvm

QEMU_NAMES = ("qemu-aarch64-static", "qemu-aarch64")
_TO_BUILD = {
    "mmdebstrap": "mmdebstrap",
    "make": "make",
    "dpkg-source": "dpkg-dev",
    "javac": "default-jdk-headless",
    "mvn": "maven",
    "/usr/share/keyrings/debian-archive-keyring.gpg": "debian-archive-keyring",
}
_APPARMOR_SWITCH = "kernel.apparmor_restrict_unprivileged_userns"
_CHECK_TIMEOUT_S = 30


def require_runnable() -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise LabError(
            f"the lab needs x86_64 Linux, and this is {platform.machine()} {platform.system()}. "
            "Attach a phone or an emulator, or run in a Linux VM."
        )
    _require({"bwrap": "bubblewrap"})


def require_buildable() -> None:
    require_runnable()
    _require(_TO_BUILD)
    llvm.llvm_bin()
    require_namespaces()


def qemu() -> Path:
    for name in QEMU_NAMES:
        if found := shutil.which(name):
            return Path(found).resolve()
    raise _missing(["qemu-user-static"])


def require_namespaces() -> None:
    probe = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc"]
    try:
        tools.run([*probe, "true"], timeout_s=_CHECK_TIMEOUT_S)
    except tools.ToolFailed as failure:
        raise LabError(
            "the lab needs user namespaces, and this machine refuses them "
            f"({failure.output.strip()}).\n"
            f"On Ubuntu 23.10 or newer: sudo sysctl {_APPARMOR_SWITCH}=0\n"
            "Elsewhere: sudo sysctl kernel.unprivileged_userns_clone=1 "
            "user.max_user_namespaces=10000\n"
            "In Docker: run the container with --privileged."
        ) from failure


def _require(packages: Mapping[str, str]) -> None:
    def is_there(name: str) -> bool:
        return Path(name).exists() if name.startswith("/") else shutil.which(name) is not None

    if missing := [package for name, package in packages.items() if not is_there(name)]:
        raise _missing(missing)


def _missing(packages: list[str]) -> LabError:
    return LabError(
        f"the lab needs system packages. Run: sudo apt-get install {' '.join(packages)}"
    )
