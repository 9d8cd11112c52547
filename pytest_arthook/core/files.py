"""Writes where a user said, and loses no file of theirs to a failure or a slip of the hand."""

import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from pytest_arthook.core.errors import UsageError

_HEAD_BYTES = 4096


def is_stream(path: Path) -> bool:
    """A pipe or a terminal, or a name for one, such as /dev/stdout."""
    return path.is_fifo() or path.is_char_device() or path.parent == Path("/dev")


def require_replaceable(path: Path, what: str, is_one: Callable[[bytes], object]) -> None:
    """Raises if the path holds anything but an earlier `what`, which `is_one` tells by its head."""
    try:
        if is_stream(path) or not path.is_file():
            return
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
    if head.strip() and not is_one(head):
        raise UsageError(f"{path} is no {what}, so it is not replaced; name another file")


def replace_text(path: Path, text: str) -> None:
    real = path.resolve()
    draft = real.with_name(f".{secrets.token_hex(4)}.part")
    try:
        with draft.open("x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
