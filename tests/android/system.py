"""Android's own linker, C library, shell and toybox, under qemu inside the arm64 lab.

ARTHOOK_TEST_ANDROID lists folders, each the `system` of an arm64 image of Android 14 or later.
"""

import os
import shlex
from pathlib import Path

import pytest

from pytest_arthook.toolchain.elf import read_library

SETTING = "ARTHOOK_TEST_ANDROID"
_WHY = f"set {SETTING} to the `system` folder of an arm64 image of Android 14 or later"
_FOLDERS = [Path(each).absolute() for each in os.getenv(SETTING, "").split(os.pathsep) if each]
SYSTEMS = [pytest.param(each, id=each.name) for each in _FOLDERS] or [
    pytest.param(None, id="android", marks=pytest.mark.skip(reason=_WHY))
]

ROOT = "/data/android"
# qemu looks for each path under ROOT first.
QEMU = f"/dev/qemu -L {ROOT}"


def library(system, name):
    """bionic's are in an APEX, and only the copies for booting lie in the image as files."""
    early = system / "lib64/bootstrap" / name
    return early if early.exists() else system / "lib64" / name


def install(system, lab, programs=(), libraries=()):
    lab.push(system / "bin/bootstrap/linker64", f"{ROOT}/system/bin/linker64", 0o755)
    # With no such file the linker warns on every start.
    lab.push(b"", f"{ROOT}/linkerconfig/ld.config.txt")
    wanted, there = list(libraries), set()
    for name in programs:
        lab.push(system / "bin" / name, f"{ROOT}/system/bin/{name}", 0o755)
        wanted += read_library(system / "bin" / name).needs
    while wanted:
        if (name := wanted.pop()) not in there:
            there.add(name)
            lab.push(library(system, name), f"{ROOT}/system/lib64/{name}")
            wanted += read_library(library(system, name)).needs


def use_its_shell(system, phone, commands):
    """From now on the phone's lines go to Android's mksh, and `commands` to Android's toybox."""
    install(system, phone.lab, programs=("sh", "toybox"))
    for name in (*commands, "sh"):
        program = f"{ROOT}/system/bin/{'sh' if name == 'sh' else 'toybox'}"
        script = (
            f'#!/system/bin/sh\necho {name} >> {ROOT}/used\nexec {QEMU} -0 {name} {program} "$@"\n'
        )
        phone.lab.push(script.encode(), f"{ROOT}/commands/{name}", 0o755)
    with_fakes = phone.script
    phone.script = lambda command: (
        f"PATH={ROOT}/commands:$PATH; " + with_fakes(f"exec sh -c {shlex.quote(command)}")
    )


def commands_used(phone):
    return set(phone.lab.shell(f"cat {ROOT}/used").stdout.split())
