"""Finds the host's clang, whose programs Debian and Ubuntu keep in a folder per version."""

import shutil
from pathlib import Path

from pytest_arthook.core.errors import ToolError

# What the labs are tested with, as newer compilers reject more of these old sources. Debian 13 has
# no 14. scripts/setup.sh has the same list.
PREFERRED = (Path("/usr/lib/llvm-14/bin"), Path("/usr/lib/llvm-17/bin"))
PACKAGES = "clang-14 lld-14 (on Debian 13: clang-17 lld-17)"


def llvm_bin() -> Path:
    """A folder with clang, clang++ and ld.lld."""
    on_path = shutil.which("clang")
    for folder in (*PREFERRED, *([Path(on_path).resolve().parent] if on_path else [])):
        if (folder / "clang").exists() and (folder / "ld.lld").exists():
            return folder
    raise ToolError(f"clang or lld is not installed. Run: sudo apt-get install {PACKAGES}")
