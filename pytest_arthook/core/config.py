"""arthook.toml: what a project tells both the plugin and the command."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomli

from pytest_arthook.core.errors import UsageError

FILE_NAME = "arthook.toml"


@dataclass(frozen=True)
class ProjectConfig:
    aliases: Mapping[str, str] = field(default_factory=dict)
    plugins: tuple[Path, ...] = ()


def find_config(start: Path) -> ProjectConfig:
    """Reads the nearest file at or above `start`."""
    for folder in (start, *start.parents):
        if (folder / FILE_NAME).is_file():
            return _read(folder / FILE_NAME)
    return ProjectConfig()


def _read(path: Path) -> ProjectConfig:
    try:
        content = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8, which TOML requires; save it as UTF-8") from None
    except (OSError, tomli.TOMLDecodeError) as error:
        raise UsageError(f"cannot read {path}: {error}") from error
    aliases, plugins = content.pop("aliases", {}), content.pop("plugins", [])
    if content:
        raise UsageError(f"{path}: unknown key {next(iter(content))!r}; use aliases and plugins")
    if not isinstance(aliases, dict) or not all(isinstance(v, str) for v in aliases.values()):
        raise UsageError(f'{path}: [aliases] must hold lines such as bench = "SELECTOR"')
    if not isinstance(plugins, list) or not all(isinstance(each, str) for each in plugins):
        raise UsageError(f'{path}: plugins must be a list such as ["arthook_plugin.py"]')
    return ProjectConfig(aliases, tuple(path.parent / each for each in plugins))
