"""Fetches the libart.so that a device's processes run on."""

from pytest_arthook.core.errors import DeviceError
from pytest_arthook.devices.device import Device

# From Android 11, in Android 10, and before.
_ROOTS = ("/apex/com.android.art", "/apex/com.android.runtime", "/system")


def read_libart(device: Device) -> bytes:
    """The 64-bit one."""
    for path in (f"{root}/lib64/libart.so" for root in _ROOTS):
        if not device.shell(["test", "-r", path], check=False).status:
            return device.read_bytes(path)
    raise DeviceError(device.name, "it has no 64-bit libart.so that the shell may read")
