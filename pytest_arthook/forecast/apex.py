"""Takes one file out of an APEX's file system, with that file system's own program."""

import os
import shutil
import tempfile
from pathlib import Path

from pytest_arthook.core.errors import LabError, ToolError, UsageError
from pytest_arthook.lab import host
from pytest_arthook.lab.build_sandbox import work

LIBART = "lib64/libart.so"
TIMEOUT_S = 120
MAX_FILE_BYTES = 256 * 2**20
_SUPERBLOCK_AT = 1024
# Where its superblock has which mark, the program, and Debian's package.
_READERS = (
    (56, b"\x53\xef", "debugfs", "e2fsprogs"),
    (0, b"\xe2\xe1\xf5\xe0", "fsck.erofs", "erofs-utils"),
)


def file_in_payload(payload: bytes, name: str, wanted: str) -> bytes:
    """The image is a stranger's, so the program can write nowhere but in a folder of its own."""
    program = _reader_of(payload, name)
    host.require_runnable()
    with tempfile.TemporaryDirectory(prefix="arthook-") as scratch:
        folder = Path(scratch)
        (folder / "payload").write_bytes(payload)
        file = folder / "root" / wanted
        if program.name == "debugfs":
            file.parent.mkdir(parents=True)
            words = ["-R", f"dump /{wanted} root/{wanted}"]
        else:
            words = ["--extract=root"]
        try:
            command = ["prlimit", f"--fsize={MAX_FILE_BYTES}", str(program), *words, "payload"]
            work(command, folder, {}, timeout_s=TIMEOUT_S)
        except LabError as error:
            said = str(error).rpartition("\n")[2]
            raise UsageError(f"{name} has a file system that cannot be read: {said}") from None
        if not file.is_file() or not file.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{name} has no {wanted}, so it is not ART's APEX for a 64-bit phone")
        return file.read_bytes()


def _reader_of(payload: bytes, name: str) -> Path:
    for at, mark, program, package in _READERS:
        if payload.startswith(mark, _SUPERBLOCK_AT + at):
            folders = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])
            if found := shutil.which(program, path=folders):
                return Path(found)
            raise ToolError(f"{name} needs {program}. Run: sudo apt-get install {package}")
    raise UsageError(f"{name} holds neither ext4 nor EROFS; take its libart.so from the phone")
