"""Gathers the built-in plugins and the user's."""

from collections.abc import Iterable
from pathlib import Path

from pytest_arthook.builds import adapters
from pytest_arthook.core.config import find_config
from pytest_arthook.core.hooks import Hooks
from pytest_arthook.stress import victims


def load_hooks(plugin_files: Iterable[Path] = (), project: Path | None = None) -> Hooks:
    hooks = Hooks([adapters, victims])
    hooks.register_installed()
    files = (*find_config(project or Path.cwd()).plugins, *plugin_files)
    for path in dict.fromkeys(each.resolve() for each in files):
        hooks.register_file(path)
    return hooks
