"""Lists what is attached, and for each device that cannot be used, what to do."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pytest_arthook.core.errors import DeviceError, ToolError
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.info import DeviceInfo
from pytest_arthook.devices.server import ADB_ERRORS, AdbServer

OLDEST_API = 21
MAX_ASKED_AT_ONCE = 32

_REMEDIES = {
    "unauthorized": "unlock it and accept the USB debugging prompt",
    "offline": "plug it in again, or run `adb reconnect offline`",
    "no permissions": "add a udev rule for it, join the plugdev group, and plug it in again",
    "authorizing": "wait a moment",
    "connecting": "wait a moment",
}


@dataclass(frozen=True)
class Attached:
    """Has either `info` or a `problem`."""

    serial: str
    info: DeviceInfo | None = None
    problem: str | None = None
    other_serials: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.info is None:
            return f"{self.serial}: {self.problem}"
        info = self.info
        return (
            f"{self.serial}: {info.model} ({info.codename}), API {info.api}, {','.join(info.abis)}"
        )


def discover(server: AdbServer) -> list[Attached]:
    try:
        with server.running(), ThreadPoolExecutor(MAX_ASKED_AT_ONCE) as pool:
            states = sorted(server.states().items())
            return _each_once(list(pool.map(lambda pair: _examine(server, *pair), states)))
    except ADB_ERRORS as error:
        raise ToolError(f"the adb server at {server.address} does not answer: {error}") from error


def identity(serial: str, info: DeviceInfo) -> str:
    """The same for one phone under any adb serial. Emulators all have one ro.serialno."""
    return serial if info.is_virtual or not info.serial else f"{info.codename}-{info.serial}"


def _examine(server: AdbServer, serial: str, state: str) -> Attached:
    if state != "device":
        name = next((name for name in _REMEDIES if state.startswith(name)), state)
        return Attached(serial, problem=f"{name}; {_REMEDIES.get(name, 'boot it into Android')}")
    try:
        info = Device(server, serial).info
    except DeviceError as error:
        return Attached(serial, problem=error.problem)
    if info.api < OLDEST_API:
        return Attached(serial, problem=f"API {info.api}; ART needs Android 5 (API {OLDEST_API})")
    if not info.booted:
        return Attached(serial, problem="still booting; wait a moment")
    return Attached(serial, info)


def _each_once(listed: list[Attached]) -> list[Attached]:
    """One phone can be there over USB and over Wi-Fi. USB, the steadier, is used."""
    groups: dict[str, list[Attached]] = {}
    for each in listed:
        groups.setdefault(
            identity(each.serial, each.info) if each.info else each.serial, []
        ).append(each)
    unique = []
    for group in groups.values():
        group.sort(key=lambda each: ":" in each.serial or "._tcp" in each.serial)
        wired = [each for each in group if ":" not in each.serial and "._tcp" not in each.serial]
        # Cheap phones share one ro.serialno; two on USB are two phones.
        others = tuple(each.serial for each in group[max(1, len(wired)) :])
        unique += [Attached(group[0].serial, group[0].info, group[0].problem, others), *wired[1:]]
    return unique
