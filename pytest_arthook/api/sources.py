"""A build, as the functions take it."""

from pathlib import Path

from pytest_arthook.builds.spec import BuildSpec, parse_build
from pytest_arthook.core.errors import UsageError

# As `--build` takes it, or the path of an AAR.
BuildSource = str | Path


def framework(source: BuildSource) -> BuildSpec:
    spec = parse_build(str(source), Path.cwd())
    if spec.is_apk:
        raise UsageError(
            f"{source} is an APK; this takes a framework's AAR. An APK is for the app fixture."
        )
    return spec
