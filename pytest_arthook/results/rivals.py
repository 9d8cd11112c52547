"""A rival: what another thread does while the thread under test is paused."""

from collections.abc import Iterable
from enum import Enum

from pytest_arthook.core.errors import UsageError


class Stage(str, Enum):
    INSTALL = "install"
    CALL = "call"
    REMOVE = "remove"


class Rival(str, Enum):
    """Each but the GC is the class arthook.rivals.<Name>Rival."""

    noun: str
    deed: str
    stages: tuple[Stage, ...]

    GC = "gc", "a GC", "collects, and moves the victim's class and objects", tuple(Stage)
    CALL = "call", "a second call", "calls the method", tuple(Stage)
    UNHOOK = "unhook", "an unhook", "removes the hook", (Stage.CALL,)
    HOOK = "hook", "a new hook", "hooks another method, and then the same one", tuple(Stage)
    STACK = "stack", "a stack trace", "takes this thread's stack trace", (Stage.CALL,)
    SUSPEND = "suspend", "a suspension", "starts a caller, then suspends all", (Stage.CALL,)

    def __new__(
        cls, name: str, noun: str = "", deed: str = "", stages: tuple[Stage, ...] = ()
    ) -> "Rival":
        rival = str.__new__(cls, name)
        rival._value_, rival.noun, rival.deed, rival.stages = name, noun, deed, stages
        return rival


OTHER_RIVALS = tuple(rival for rival in Rival if rival is not Rival.GC)


def rivals_named(
    names: Iterable[str], everything: tuple[Rival, ...] = tuple(Rival)
) -> tuple[Rival, ...]:
    wanted = _words(names, "rival", [*(each.value for each in everything), "all"])
    return tuple(each for each in everything if wanted & {each.value, "all"})


def stages_named(names: Iterable[str]) -> tuple[Stage, ...]:
    wanted = _words(names, "stage", [*(each.value for each in Stage), "all"])
    return tuple(each for each in Stage if wanted & {each.value, "all"})


def _words(names: Iterable[str], kind: str, known: list[str]) -> set[str]:
    words = {word.strip().lower() for name in names for word in name.split(",")}
    if unknown := words - set(known):
        raise UsageError(f"there is no {kind} {min(unknown)!r}; there are: {', '.join(known)}")
    return words
