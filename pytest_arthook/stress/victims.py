"""The built-in victims, and the dex that holds them with the user's."""

from collections.abc import Iterable, Sequence

from pytest_arthook.builds.programs import Program, compile_program, java_class_name
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Victim
from pytest_arthook.core.hooks import Hooks, hookimpl
from pytest_arthook.core.resources import device_app

DEFAULT_VICTIM = "static"


@hookimpl
def arthook_victims() -> Iterable[Victim]:
    return [
        Victim(DEFAULT_VICTIM, device_app("victims", "StaticVictim.java")),
        Victim("instance", device_app("victims", "InstanceVictim.java")),
    ]


def victim_names(hooks: Hooks) -> list[str]:
    return list(_by_name(hooks))


def victim_classes(hooks: Hooks, names: Sequence[str]) -> list[str]:
    known = _by_name(hooks)
    for name in names:
        if name not in known:
            raise UsageError(f"there is no victim {name!r}; there are: {', '.join(known)}")
    return [java_class_name(known[name].source) for name in names]


def victims_program(hooks: Hooks) -> Program:
    return compile_program([victim.source for victim in _by_name(hooks).values()])


def _by_name(hooks: Hooks) -> dict[str, Victim]:
    """The built-in ones first. A user's victim replaces one of the same name."""
    built_in = {victim.name: victim for victim in arthook_victims()}
    return built_in | {victim.name: victim for victim in reversed(hooks.victims())}
