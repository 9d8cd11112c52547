"""A user's own APK."""

import re
from pathlib import Path

from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.core.cache import digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.tools import ToolFailed
from pytest_arthook.toolchain.android_tools import build_tool


class Apk:
    def __init__(self, spec: BuildSpec) -> None:
        if spec.options:
            raise BuildError(f"{spec.source}: an APK that is given alone takes no option")
        self.name = self.id = spec.name
        self.path = Path(spec.source)
        try:
            badging = build_tool("aapt", "dump", "badging", self.path)
        except ToolFailed as failure:
            # It also fails on resources that it cannot follow, after printing what we need.
            badging = failure.output
        package = re.search(r"^package: name='([\w.]+)'", badging, re.MULTILINE)
        if package is None:
            raise BuildError(f"{self.path} is not an APK: {badging.strip()[-300:]}")
        activity = re.search(r"^launchable-activity: name='([^']+)'", badging, re.MULTILINE)
        self.package = package[1]
        self.activity = activity[1] if activity else None
        self.digest = digest(self.path)

    def __repr__(self) -> str:
        return f"<Apk {self.id}>"
