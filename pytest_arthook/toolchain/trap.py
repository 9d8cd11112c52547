"""The agent's native library. It ships built, as a phone's host need have no compiler.

`python -m pytest_arthook.toolchain.trap` builds it again after a change to its C.
"""

import tempfile
from pathlib import Path

from pytest_arthook.core.cache import digest
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import native

NAME = "libarthook-trap.so"


def trap_library(abi: str) -> Path | None:
    return device_app("trap", "built", abi, NAME) if abi in native.TARGETS else None


def source_digest() -> str:
    """It is in the built library too, which shows whether that is up to date."""
    return digest(*sorted(device_app("trap").glob("*.[ch]")))


def build_trap(abi: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stamp = Path(folder, "stamp.c")
        stamp.write_text(f'const char source_digest[] = "{source_digest()}";')
        options = ["-O2", "-g0", "-fno-builtin", "-fvisibility=hidden", f"-Wl,-soname,{NAME}"]
        options += ["-mno-outline-atomics"] if "arm" in abi else []
        native.compile_library([*sorted(device_app("trap").glob("*.c")), stamp], abi, out, options)


if __name__ == "__main__":
    for each in native.TARGETS:
        build_trap(each, device_app("trap", "built", each, NAME))
