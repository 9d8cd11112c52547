"""uiautomator2, which starts a server on the device the moment that it connects."""

from contextlib import suppress
from typing import Any

from pytest_arthook.core.errors import DeviceError
from pytest_arthook.devices.device import Device

SERVER_JAR = "/data/local/tmp/u2.jar"


class LazyUi:
    """Stands in for the uiautomator2 device until something is asked of it."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._connected: Any = None
        self._brought_jar = False

    def __getattr__(self, name: str) -> Any:
        # pytest looks for such names on every fixture's value.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._automator(), name)

    def __call__(self, **selector: Any) -> Any:
        return self._automator()(**selector)

    def close(self) -> None:
        if self._connected is not None:
            self._connected.stop_uiautomator()
        if self._brought_jar:
            with suppress(DeviceError):
                self._device.shell(f"rm -f {SERVER_JAR}")

    def _automator(self) -> Any:
        if self._connected is None:
            import uiautomator2

            if self._device.info.is_lab:
                raise DeviceError(
                    self._device.name, "a lab has no screen; ui needs a phone or an emulator"
                )
            self._brought_jar |= (
                self._device.shell(f"test -e {SERVER_JAR}", check=False).status != 0
            )
            self._connected = uiautomator2.connect(self._device.adb)
        return self._connected
