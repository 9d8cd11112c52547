"""Finds the Java and C that ship with the package as source."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def device_app(*parts: str) -> Path:
    """A path under device_apps/, which is beside the package in a checkout and in it in a wheel."""
    beside = _PACKAGE.parent / "device_apps"
    return (beside if beside.is_dir() else _PACKAGE / "device_apps").joinpath(*parts)
