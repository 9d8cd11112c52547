"""What a device is."""

import re
from collections.abc import Callable
from dataclasses import dataclass

LAB_HARDWARE = "arthook-lab"
# From Android 12, ART is a module that is updated apart from the system.
FIRST_API_WITH_ART_MODULE = 31
# getconf comes with Android 10, and larger pages with 15.
USUAL_PAGE_BYTES = 4096

_PROPERTY = re.compile(r"^\[([^]]+)\]: \[(.*)\]$", re.MULTILINE)
_ART_MODULE = re.compile(
    r"^package:com\.(?:google\.)?android\.(?:go\.)?art versionCode:(\d+)", re.M
)


@dataclass(frozen=True)
class DeviceInfo:
    # ro.serialno, which is the same over USB and Wi-Fi. It may be empty.
    serial: str
    model: str
    codename: str
    api: int
    # Those that ART itself runs on, the preferred first. Translated ones are left out.
    abis: tuple[str, ...]
    fingerprint: str
    # The module's version code, or else the Android release that ART came with.
    art_version: str
    page_bytes: int
    hardware: str
    booted: bool

    @property
    def is_lab(self) -> bool:
        return self.hardware == LAB_HARDWARE

    @property
    def is_virtual(self) -> bool:
        return self.hardware in ("ranchu", "goldfish", "cutf_cvm")


def read_info(shell: Callable[[str], str]) -> DeviceInfo:
    said = shell("getprop; echo [page]: [$(getconf PAGESIZE 2>/dev/null)]")
    properties = dict(_PROPERTY.findall(said))

    def text(name: str) -> str:
        return str(properties.get(name, ""))

    def number(name: str, default: int) -> int:
        return int(text(name)) if text(name).isdecimal() else default

    api, module = number("ro.build.version.sdk", 0), None
    if api >= FIRST_API_WITH_ART_MODULE and text("ro.hardware") != LAB_HARDWARE:
        # With no user named, pm fails on a phone that has a work profile.
        module = _ART_MODULE.search(
            shell("pm list packages --user 0 --apex-only --show-versioncode")
        )
    abis = (text("ro.product.cpu.abilist") or text("ro.product.cpu.abi")).split(",")
    return DeviceInfo(
        serial=text("ro.serialno"),
        model=text("ro.product.model"),
        codename=text("ro.product.device"),
        api=api,
        abis=tuple(abi for abi in abis if abi and abi[:3] == abis[0][:3]),
        fingerprint=text("ro.build.fingerprint"),
        art_version=module[1] if module else text("ro.build.version.release"),
        page_bytes=number("page", USUAL_PAGE_BYTES),
        hardware=text("ro.hardware"),
        booted=text("sys.boot_completed") == "1",
    )
