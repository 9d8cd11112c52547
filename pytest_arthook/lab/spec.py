"""The kinds of lab, by the names that `--device` takes."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from pytest_arthook.core.errors import UsageError
from pytest_arthook.lab.cpus import ARM64, X86_64, Cpu


@dataclass(frozen=True)
class LabSpec:
    name: str
    art: int
    cpu: Cpu
    # As -Xgc spells it.
    collector: str

    @property
    def api(self) -> int:
        return {10: 29, 14: 34}[self.art]

    @property
    def has_jit(self) -> bool:
        return self.art == 14 and not self.cpu.emulated

    @property
    def image_name(self) -> str:
        return f"art{self.art}-{self.cpu.debian}"

    @property
    def description(self) -> str:
        collector = "mark-compact" if self.collector == "CMC" else "concurrent copying"
        if self.collector == "CMC" and self.cpu.emulated:
            collector += " in its stop-the-world fallback, as qemu has no userfaultfd"
        where = " under qemu" if self.cpu.emulated else ""
        jit = "JIT" if self.has_jit else "no JIT"
        return f"ART {self.art} on {self.cpu.abi}{where}, {jit}, {collector}"


LABS = {
    spec.name: spec
    for spec in (
        LabSpec("lab", 10, X86_64, "CC"),
        LabSpec("lab:arm64", 10, ARM64, "CC"),
        LabSpec("lab:art14", 14, X86_64, "CMC"),
        LabSpec("lab:art14-cc", 14, X86_64, "CC"),
        LabSpec("lab:art14-arm64", 14, ARM64, "CMC"),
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
