"""Writes a user's file so that a failure leaves it as it was."""

import os
import secrets
import shutil
from pathlib import Path


def replace_text(path: Path, text: str) -> None:
    real = path.resolve()
    draft = real.with_name(f".{secrets.token_hex(4)}.part")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
