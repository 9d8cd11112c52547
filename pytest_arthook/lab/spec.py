"""The kinds of lab, by the names that `--device` takes."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from pytest_arthook.core.errors import UsageError
from pytest_arthook.lab.cpus import ARM64, X86_64, Cpu


@dataclass(frozen=True)
class Art:
    """A release of ART, as the lab has it."""

    version: int
    api: int
    # The module of this package that builds it, and its folder in device_apps/lab.
    recipe: str
    apex: str
    # Maven's coordinates of all that Android's framework has.
    framework: str
    has_compiler: bool
    # The API level of the class library that it runs on.
    libcore_api: int = 29


ART_10 = Art(
    10,
    29,
    "art10",
    "/apex/com.android.runtime",
    "org.robolectric:android-all:10-robolectric-5803371",
    has_compiler=False,
)
ART_14 = Art(
    14,
    34,
    "art14",
    "/apex/com.android.art",
    "org.robolectric:android-all:14-robolectric-10818077",
    has_compiler=True,
)


@dataclass(frozen=True)
class LabSpec:
    name: str
    art: Art
    cpu: Cpu
    # As -Xgc spells it.
    collector: str
    # The benchmark turns it off, to show what it saves.
    wants_boot_image: bool = True

    @property
    def api(self) -> int:
        return self.art.api

    @property
    def has_jit(self) -> bool:
        return self.art.has_compiler

    @property
    def has_boot_image(self) -> bool:
        return self.art.has_compiler and self.wants_boot_image

    @property
    def image_name(self) -> str:
        return f"{self.art.recipe}-{self.cpu.debian}"

    @property
    def description(self) -> str:
        collector = "mark-compact" if self.collector == "CMC" else "concurrent copying"
        if self.collector == "CMC" and self.cpu.emulated:
            collector += " in its stop-the-world fallback, as qemu has no userfaultfd"
        where = " under qemu" if self.cpu.emulated else ""
        jit = "JIT and boot image" if self.has_jit else "no JIT"
        return f"ART {self.art.version} on {self.cpu.abi}{where}, {jit}, {collector}"


LABS = {
    spec.name: spec
    for spec in (
        LabSpec("lab", ART_10, X86_64, "CC"),
        LabSpec("lab:arm64", ART_10, ARM64, "CC"),
        LabSpec("lab:art14", ART_14, X86_64, "CMC"),
        LabSpec("lab:art14-cc", ART_14, X86_64, "CC"),
        LabSpec("lab:art14-arm64", ART_14, ARM64, "CMC"),
    )
}


def is_lab_name(selector: str) -> bool:
    return re.match(r"lab\s*(:|$)", selector.strip().lower()) is not None


def lab_named(selector: str) -> LabSpec:
    name = "".join(selector.lower().split())
    if name not in LABS:
        raise UsageError(f"there is no lab {selector!r}; there are: {', '.join(LABS)}")
    return LABS[name]


def lab_for(abis_of_builds: Collection[Collection[str]]) -> LabSpec:
    """The quickest lab that every build has a library for. A build with none fits any."""
    fits = all(not abis or X86_64.abi in abis for abis in abis_of_builds)
    return LABS["lab" if fits else "lab:arm64"]
