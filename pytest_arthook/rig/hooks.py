"""Gathers the built-in plugins and the user's."""

from collections.abc import Iterable
from pathlib import Path

from pytest_arthook.builds import adapters
from pytest_arthook.core.hooks import Hooks
from pytest_arthook.stress import built_in, victims


def load_hooks(plugin_files: Iterable[Path] = (), project: Path | None = None) -> Hooks:
    hooks = Hooks([adapters, victims, built_in])
    hooks.register_users(plugin_files, project or Path.cwd())
    return hooks
