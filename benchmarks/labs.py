"""What the boot image saves."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, medians, python, ratio
from pytest_arthook.devices.device import Device
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS

# One victim's Java sites, as a whole sweep under qemu takes minutes.
SWEEP = ("sweep", "sample:rooted", "--victim=static", "--skip=libsample.so")


def boot_image(scratch: Path) -> Iterator[Figure]:
    for spec in (each for each in LABS.values() if each.has_boot_image):
        with running_lab(spec) as ours, running_lab(replace(spec, wants_boot_image=False)) as bare:
            sweeps = [partial(_sweep, device) for device in (ours, bare)]
            medians(*sweeps, rounds=1)
            with_s, without_s = medians(*sweeps)
        yield ratio(
            f"a warm `sweep` on `{spec.name}`, with the boot image / without", with_s, without_s, 1
        )


def _sweep(device: Device) -> None:
    env = {**os.environ, "ADB_SERVER_SOCKET": device.server.address}
    python("-m", "pytest_arthook", *SWEEP, f"--device={device.serial}", env=env)
