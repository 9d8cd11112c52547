"""aapt, zipalign and apksigner: the SDK's where there is one, else Debian's."""

import shutil
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.sdk import newest_in_sdk

TIMEOUT_S = 300
_REMEDY = (
    "Install the Android SDK's build-tools and set ANDROID_HOME "
    "(or on Debian and Ubuntu: sudo apt-get install aapt zipalign apksigner)."
)


def build_tool(name: str, *arguments: str | Path) -> str:
    folder = newest_in_sdk("build-tools/*")
    program = (shutil.which(name, path=folder) if folder else None) or tools.require(name, _REMEDY)
    return tools.run([program, *arguments], timeout_s=TIMEOUT_S)
