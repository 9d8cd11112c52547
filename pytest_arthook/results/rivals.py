"""A rival: what another thread does while the thread under test is paused."""

from collections.abc import Iterable
from enum import Enum

from pytest_arthook.builds.site import Site
from pytest_arthook.core.errors import UsageError


class Stage(str, Enum):
    INSTALL = "install"
    CALL = "call"
    REMOVE = "remove"


class Rival(str, Enum):
    """As users name it."""

    noun: str
    stages: tuple[Stage, ...]

    GC = "gc", "a GC", tuple(Stage)
    MID_GC = "mid-gc", "a GC under way", tuple(Stage)
    CALL = "call", "a second call", tuple(Stage)
    CALL_OTHER = "call-other", "a call of another hooked method", tuple(Stage)
    UNHOOK = "unhook", "an unhook", (Stage.CALL,)
    HOOK = "hook", "a new hook", tuple(Stage)
    STACK = "stack", "a stack trace", (Stage.CALL,)
    SUSPEND = "suspend", "a suspension", (Stage.CALL,)
    # Only a user's code has it, where that calls `arthook.Race.run`.
    RACE = "race", "the other lambda", (Stage.CALL,)

    def __new__(cls, name: str, noun: str = "", stages: tuple[Stage, ...] = ()) -> "Rival":
        rival = str.__new__(cls, name)
        rival._value_, rival.noun, rival.stages = name, noun, stages
        return rival

    @property
    def collects(self) -> bool:
        """It belongs to `moving-gc`, and the others to `interleavings`."""
        return self in (Rival.GC, Rival.MID_GC)


class Action(str, Enum):
    """One thing that a rival does. Each is raced alone, as a blocked one hides any that follows."""

    rival: Rival
    deed: str

    GC = "gc", Rival.GC, "collects, and moves the victim's class and objects"
    MID_GC_EARLY = (
        "mid-gc-early",
        Rival.MID_GC,
        "is amid a GC that has seen only roots, and ends it",
    )
    MID_GC_LATE = (
        "mid-gc-late",
        Rival.MID_GC,
        "is amid a GC that has scanned most objects, and ends it",
    )
    CALL = "call", Rival.CALL, "calls the method"
    CALL_OTHER = "call-other", Rival.CALL_OTHER, "calls another method, which is hooked already"
    UNHOOK = "unhook", Rival.UNHOOK, "removes the hook"
    HOOK_OTHER = "hook-other", Rival.HOOK, "hooks another method"
    HOOK_SAME = "hook-same", Rival.HOOK, "hooks the same method"
    HOOK_MANY = "hook-many", Rival.HOOK, "hooks so many other methods that tables grow"
    STACK = "stack", Rival.STACK, "takes this thread's stack trace"
    SUSPEND = "suspend", Rival.SUSPEND, "starts a caller, then suspends all"
    RACE = "race", Rival.RACE, "runs the other lambda"

    def __new__(cls, name: str, rival: Rival = Rival.GC, deed: str = "") -> "Action":
        action = str.__new__(cls, name)
        action._value_, action.rival, action.deed = name, rival, deed
        return action

    def can_meet(self, site: Site) -> bool:
        """ART cannot suspend a thread at a field, and a held GC ends only at a site in Java."""
        if self.rival is Rival.MID_GC:
            return not site.pauses_natively
        return not (self.rival is Rival.GC and site.is_access)


# Those of a hook's life.
RIVALS = tuple(rival for rival in Rival if rival is not Rival.RACE)
GC_RIVALS = tuple(rival for rival in RIVALS if rival.collects)
OTHER_RIVALS = tuple(rival for rival in RIVALS if not rival.collects)


def rivals_named(
    names: Iterable[str], everything: tuple[Rival, ...] = RIVALS, also: Iterable[str] = ()
) -> tuple[Rival, ...]:
    wanted = _words(names, "rival", [*(each.value for each in everything), "all", *also])
    return tuple(each for each in everything if wanted & {each.value, "all"})


def stages_named(names: Iterable[str]) -> tuple[Stage, ...]:
    wanted = _words(names, "stage", [*(each.value for each in Stage), "all"])
    return tuple(each for each in Stage if wanted & {each.value, "all"})


def _words(names: Iterable[str], kind: str, known: list[str]) -> set[str]:
    words = {word.strip().lower() for name in names for word in name.split(",")}
    if unknown := words - set(known):
        raise UsageError(f"there is no {kind} {min(unknown)!r}; there are: {', '.join(known)}")
    return words
