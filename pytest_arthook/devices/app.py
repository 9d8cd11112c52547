"""An app that is installed for a while, and removed again."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.errors import DeviceError, DeviceTimeout
from pytest_arthook.devices.device import HOME, Device

INSTALL_TIMEOUT_S = 180


@dataclass(frozen=True)
class App:
    device: Device
    package: str
    # None for an app that has no launcher icon.
    activity: str | None = None

    def launch(self) -> None:
        if self.activity is None:
            return
        result = self.device.shell(
            ["am", "start", "-W", "-n", f"{self.package}/{self.activity}"], check=False
        )
        # am exits with 0 after some errors.
        if refusal := re.search(
            r"^(Error|Security|java\.lang\.Security).*", f"{result.stdout}\n{result.stderr}", re.M
        ):
            raise DeviceError(self.device.name, f"cannot launch {self.package}: {refusal[0]}")

    def stop(self) -> None:
        """Ends all of its processes."""
        self.device.shell(["am", "force-stop", self.package])

    def dismiss_dialogs(self) -> None:
        """Its crash and ANR dialogs, which would cover the next test."""
        self.stop()
        self.device.shell("am broadcast -a android.intent.action.CLOSE_SYSTEM_DIALOGS", check=False)

    def screenshot(self) -> bytes:
        """Through a file, as Android 5's shell does not pass binary data."""
        path = f"{HOME}/screen-{secrets.token_hex(4)}.png"
        try:
            self.device.shell(f"mkdir -p {HOME} && screencap -p {path}")
            return self.device.read_bytes(path)
        finally:
            self.device.shell(f"rm -f {path}")


@contextmanager
def installed(
    device: Device, apk: Path, package: str, activity: str | None = None, *, is_ours: bool = False
) -> Iterator[App]:
    """A user's copy is never replaced, as its version and data could not be put back."""
    # Unlike `pm path`, this also sees a copy in a work profile, which uninstalling would remove.
    if (
        not is_ours
        and f"Package [{package}]" in device.shell(["dumpsys", "package", package]).stdout
    ):
        raise DeviceError(
            device.name,
            f"{package} is installed already, and the test would remove it and its data. "
            f"If that is fine, run: adb uninstall {package}",
        )
    try:
        _install(device, apk)
        yield App(device, package, activity)
    finally:
        with suppress(DeviceError):
            device.shell(["pm", "uninstall", package], check=False)


def _install(device: Device, apk: Path) -> None:
    path = f"{HOME}/app-{secrets.token_hex(4)}.apk"
    try:
        device.push(apk, path)
        result = device.shell(f"pm install -r -t {path}", check=False, timeout_s=INSTALL_TIMEOUT_S)
    except DeviceTimeout:
        raise DeviceError(
            device.name, "the install did not end; its screen may be asking for leave"
        ) from None
    finally:
        with suppress(DeviceError):
            device.shell(f"rm -f {path}")
    if "Success" not in result.stdout.split():
        raise DeviceError(
            device.name,
            f"cannot install {apk.name}: {(result.stdout + result.stderr).strip()[-300:]}",
        )
