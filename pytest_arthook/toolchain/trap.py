"""The agent's native library. It ships built, as a phone's host need have no compiler.

`python -m pytest_arthook.toolchain.trap` builds it again after a change to its C.
"""

import tempfile
from pathlib import Path

from pytest_arthook.core.cache import digest
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import native

NAME = "libarthook-trap.so"
# A library to link against, so that each import has the version that bionic gives it.
_LIBC = "void sigaction() {} void dl_iterate_phdr() {} void android_set_abort_message() {}"


def trap_library(abi: str) -> Path | None:
    return device_app("trap", "built", abi, NAME) if abi in native.TARGETS else None


def source_digest() -> str:
    """It is in the built library too, which shows whether that is up to date."""
    return digest(*sorted(device_app("trap").glob("*.[ch]")))


def build_trap(abi: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stub, versions, stamp = (Path(folder, name) for name in ("libc.c", "libc.map", "stamp.c"))
        stub.write_text(_LIBC)
        versions.write_text("LIBC { global: *; };")
        stamp.write_text(f'const char source_digest[] = "{source_digest()}";')
        libc = stub.with_suffix(".so")
        native.compile_library(
            [stub], abi, libc, [f"-Wl,-soname,libc.so,--version-script={versions}"]
        )
        sources = [*sorted(device_app("trap").glob("*.c")), stamp, libc]
        options = [
            "-O2",
            "-g0",
            "-fno-builtin",
            "-fvisibility=hidden",
            f"-Wl,-z,defs,-soname,{NAME}",
        ]
        options += ["-Wl,--hash-style=both", *(["-mno-outline-atomics"] if "arm" in abi else [])]
        native.compile_library(sources, abi, out, options)


if __name__ == "__main__":
    for each in native.TARGETS:
        build_trap(each, device_app("trap", "built", each, NAME))
