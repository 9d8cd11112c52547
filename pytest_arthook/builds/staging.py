"""Puts files on a device under names made from their contents, so that each is pushed once."""

import secrets
import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pytest_arthook.core.cache import digest
from pytest_arthook.devices.device import HOME, Device

# From Android 14 an app refuses a dex file that it could write.
READ_ONLY = 0o444


def stage_file(device: Device, file: Path) -> str:
    return f"{stage_folder(device, [file])}/{file.name}"


def stage_folder(device: Device, files: Sequence[Path]) -> str:
    """The folder is named only once it is whole. The files are cache entries, so never change."""
    folder = f"{HOME}/{_key(tuple(files))}"
    if folder not in device.staged and device.shell(f"test -d {folder}", check=False).status:
        draft = f"{folder}.{secrets.token_hex(4)}"
        device.shell(f"mkdir -p {draft}")
        for file in files:
            device.push(file, f"{draft}/{file.name}", READ_ONLY)
        device.shell(f"if test -d {folder}; then rm -rf {draft}; else mv {draft} {folder}; fi")
    device.staged.add(folder)
    return folder


def remove_staged(device: Device) -> None:
    device.shell(f"rm -rf {shlex.quote(HOME)}")
    device.staged.clear()


@cache
def _key(files: tuple[Path, ...]) -> str:
    return digest(*(part for file in files for part in (file.name, file)))
