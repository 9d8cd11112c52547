"""The built-in victims, and the dex that holds them with the user's."""

from collections.abc import Sequence

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.programs import Program, compile_program, java_class_name
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Victim
from pytest_arthook.core.registry import Registry, by_name
from pytest_arthook.core.resources import device_app

DEFAULT_VICTIM = "static"
# The name of each, its class, and whether a call of it holds any object.
_KINDS = (
    (DEFAULT_VICTIM, "Static", False),
    ("instance", "Instance", True),
    ("object-result", "ObjectResult", True),
    ("constructor", "Constructor", True),
    ("interface", "Interface", True),
    ("override", "Override", True),
    ("super", "Super", True),
    ("synchronized", "Synchronized", True),
    ("native", "Native", False),
)
_BUILT_IN = [Victim(name, device_app("victims", f"{kind}Victim.java")) for name, kind, _ in _KINDS]
# For a scenario that relies on its victim's signature, so that no user's can take its place.
_PRIVATE = (device_app("victims", "RaceVictim.java"),)


def victim_names(registry: Registry) -> list[str]:
    return list(_by_name(registry))


def users_victims(registry: Registry) -> list[str]:
    return [victim.name for victim in reversed(registry.victims())]


def has_references(registry: Registry, name: str) -> bool | None:
    """None for a user's victim."""
    return None if name in users_victims(registry) else next(x[2] for x in _KINDS if x[0] == name)


def chosen_victims(registry: Registry, wanted: Sequence[str]) -> tuple[str, ...]:
    """All of them, if none is named."""
    victim_classes(registry, wanted)
    return tuple(dict.fromkeys(wanted or victim_names(registry)))


def victim_classes(registry: Registry, names: Sequence[str]) -> list[str]:
    known = _by_name(registry)
    for name in names:
        if name not in known:
            raise UsageError(f"there is no victim {name!r}; there are: {', '.join(known)}")
    return [java_class_name(known[name].source) for name in names]


def victims_program(registry: Registry, build: Build | None) -> Program:
    """Ours use no build's classes, so without a user's one program serves every build."""
    sources = dict.fromkeys(victim.source for victim in _by_name(registry).values())
    against = build.classes if build and users_victims(registry) else None
    return compile_program([*sources, *_PRIVATE], against)


def _by_name(registry: Registry) -> dict[str, Victim]:
    """The built-in ones first. A user's victim replaces one of the same name."""
    return by_name("victims", _BUILT_IN) | by_name("victims", reversed(registry.victims()))
