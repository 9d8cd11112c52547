"""Finds the parts of an installed Android SDK. None of them is required."""

import os
import re
from pathlib import Path

# Where Android Studio puts it on Linux, macOS and Windows.
_STUDIO_DEFAULTS = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")


def newest_in_sdk(pattern: str) -> Path | None:
    """The match with the highest version numbers, in the first SDK that has one."""
    chosen = [
        Path(home) for name in ("ANDROID_HOME", "ANDROID_SDK_ROOT") if (home := os.getenv(name))
    ]
    for root in chosen or [Path.home() / folder for folder in _STUDIO_DEFAULTS]:
        if matches := list(root.glob(pattern)):
            return max(matches, key=lambda path: _numbers(path.relative_to(root)))
    return None


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.as_posix())]
