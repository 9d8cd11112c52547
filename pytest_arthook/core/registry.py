"""What plugins add through pluggy's hooks: adapters, victims, scenarios and signatures."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from pytest_arthook.core import hookspecs
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Adapter, Scenario, Victim

hookimpl = pluggy.HookimplMarker("arthook")

_ITEM_TYPES = {
    "arthook_adapters": Adapter,
    "arthook_victims": Victim,
    "arthook_scenarios": Scenario,
    "arthook_signatures": Path,
}
_Named = TypeVar("_Named", Scenario, Victim)


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """As in pytest, a hook's name is enough. An ignored scenario would read as a pass."""
        marked = super().parse_hookimpl_opts(plugin, name)
        return {} if marked is None and name in _ITEM_TYPES else marked


class Registry:
    """What the registered plugins offer, the last registered first."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self._manager = _Manager("arthook")
        self._manager.add_hookspecs(hookspecs)
        for plugin in plugins:
            self._manager.register(plugin)

    def register(self, plugin: object) -> None:
        if self._manager.is_registered(plugin):
            return
        try:
            self._manager.register(plugin, name=str(id(plugin)))
            self._manager.check_pending()
        except pluggy.PluginValidationError as error:
            raise UsageError(f"{getattr(plugin, '__file__', plugin)}: {error}") from error
        for name in _ITEM_TYPES.keys() & set(dir(plugin)):
            _try_hook(plugin, name)

    def register_users(self, files: Iterable[Path], project: Path) -> None:
        """Packages with an `arthook` entry point, then the files in arthook.toml, then these."""
        self._manager.load_setuptools_entrypoints("arthook")
        for path in dict.fromkeys(
            each.resolve() for each in (*find_config(project).plugins, *files)
        ):
            self.register(_import_file(path))

    def adapters(self) -> list[Adapter]:
        return self._gather("arthook_adapters")

    def victims(self) -> list[Victim]:
        return self._gather("arthook_victims")

    def scenarios(self) -> list[Scenario]:
        return self._gather("arthook_scenarios")

    def signature_files(self) -> list[Path]:
        return [Path(each) for each in self._gather("arthook_signatures")]

    def _gather(self, hook: str) -> list[Any]:
        return [item for items in getattr(self._manager.hook, hook)() for item in items]


def by_name(kind: str, items: Iterable[_Named]) -> dict[str, _Named]:
    """Of two with one name, one would never run."""
    named: dict[str, _Named] = {}
    for item in items:
        first, second = (Path(each.source) for each in (named.setdefault(item.name, item), item))
        if first.resolve() != second.resolve():
            raise UsageError(f"two {kind} are named {item.name!r}: {first} and {second}")
    return named


def _try_hook(plugin: object, name: str) -> None:
    """Now, while its mistake can still be a message."""
    kind = _ITEM_TYPES[name]
    where = f"{getattr(plugin, '__file__', plugin)}: {name} must return a list of {kind.__name__}"
    try:
        returned = getattr(plugin, name)()
        items = list(returned)
    except Exception as error:
        raise UsageError(f"{where}: {error!r}") from error
    accepted = (Path, str) if kind is Path else kind
    if isinstance(returned, str) or not all(isinstance(item, accepted) for item in items):
        raise UsageError(where)


def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"arthook_plugin_{path.stem}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise UsageError(f"the plugin {path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"the plugin {path} failed to load: {error!r}") from error
    return module
