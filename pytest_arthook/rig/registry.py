"""Gathers the built-in adapters and the user's plugins."""

from collections.abc import Iterable
from pathlib import Path

from pytest_arthook.builds import adapters
from pytest_arthook.core.registry import Registry


def load_registry(plugin_files: Iterable[Path] = (), project: Path | None = None) -> Registry:
    registry = Registry([adapters])
    registry.register_users(plugin_files, project or Path.cwd())
    return registry
