"""Unpacks Debian's binary and source packages, without installing anything."""

import os
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import LabError
from pytest_arthook.lab.build_sandbox import recipe, work


@dataclass(frozen=True)
class Suite:
    name: str
    number: int
    # What else a user can do when its packages cannot be had.
    way_out: str = ""

    @property
    def mirror_setting(self) -> str:
        return f"ARTHOOK_DEBIAN_{self.number}_MIRROR"

    @property
    def mirror(self) -> str:
        """Empty for mmdebstrap's default."""
        return os.getenv(self.mirror_setting) or os.getenv("ARTHOOK_DEBIAN_MIRROR", "")


BULLSEYE = Suite("bullseye", 11, " The ART 14 labs, such as lab:art14, do without it.")
TRIXIE = Suite("trixie", 13)
_COMMON = "adb adbd toybox mksh libc6-dev libicu4j-java libstdc++-14-dev"


def common_root() -> Path:
    """What every lab has, whichever its ART and its CPU."""
    return sysroot(TRIXIE, "amd64", _COMMON)


def sysroot(suite: Suite, architecture: str, packages: str) -> Path:
    """The packages and their dependencies, as a root for a compiler."""

    def extract(out: Path) -> None:
        progress.say(f"lab: downloading Debian {suite.number} packages for {architecture}")
        _fetch(suite, ["extract.sh", suite.name, architecture, ",".join(packages.split())], out, {})

    key = digest(suite.name, architecture, packages, recipe("debian", "extract.sh"))
    return cached("debian", key, extract) / "root"


def source(suite: Suite, package: str, some_sysroot: Path) -> Path:
    """The package's source with Debian's patches, from the mirror that the sysroot came from."""

    def unpack(out: Path) -> None:
        progress.say(f"lab: downloading the source of {package}")
        _fetch(suite, ["source.sh", package], out, {"sysroot": some_sysroot})

    key = digest(suite.name, package, recipe("debian", "source.sh"))
    return cached("debian", key, unpack) / "source"


def _fetch(suite: Suite, script: list[str], out: Path, inputs: dict[str, Path]) -> None:
    try:
        command = ["sh", f"../src/debian/{script[0]}", *script[1:]]
        work(command, out, inputs, env={"MIRROR": suite.mirror})
    except LabError as error:
        raise LabError(
            f"{error}\nTo use another mirror of Debian {suite.number}, such as Debian's archive "
            f"once a release has moved there, set {suite.mirror_setting} to its URL.{suite.way_out}"
        ) from None
