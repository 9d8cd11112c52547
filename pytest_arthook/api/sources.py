"""A build, as the functions take it."""

from dataclasses import replace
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


def any_build(source: BuildSource) -> BuildSpec:
    """For a user's code, which can run against the classes of a lone APK too."""
    return replace(parse_build(str(source), Path.cwd()), can_be_an_app=False)
