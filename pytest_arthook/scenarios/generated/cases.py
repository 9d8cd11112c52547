"""A case: a family of classes, and the steps that hook, call, unhook and collect."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from pytest_arthook.scenarios.generated.classes import Family, Method
from pytest_arthook.scenarios.generated.values import PLAIN_THROWN, value

# Added to the numbers of values, so that no two roles have the same plain value.
_SET_ARGUMENT, _RESULT, _SET_RESULT = 41, 91, 92
# Past what a byte can count, and short of what wakes the JIT.
REPEATS = 300


class Does(Enum):
    """What a hook does, as in Behaviour.java. The values name findings."""

    WATCHES = ""
    SETS_ARGUMENTS = "a callback that sets arguments"
    SETS_RESULT = "a callback that sets the result"
    THROWS_BEFORE = "a callback that throws before"
    THROWS_AFTER = "a callback that throws after"
    CALLS_BEFORE = "a callback that calls before"
    CALLS_AFTER = "a callback that calls after"
    UNHOOKS_BEFORE = "a callback that unhooks before"
    UNHOOKS_AFTER = "a callback that unhooks after"
    RETURNS_INSTEAD = "a replacement"
    THROWS_INSTEAD = "a replacement that throws"
    CALLS_ORIGINAL_INSTEAD = "a replacement that calls the original"

    @property
    def replaces(self) -> bool:
        return self.name.endswith("_INSTEAD")

    @property
    def throws(self) -> bool:
        return self.name.startswith("THROWS_")

    @property
    def unhooks(self) -> bool:
        return self.name.startswith("UNHOOKS_")

    @property
    def calls(self) -> bool:
        return self in (Does.CALLS_BEFORE, Does.CALLS_AFTER)


class Route(Enum):
    DIRECT = ""
    REFLECTION = "reflection"
    ORIGINAL = "a direct call of the original"


class Manner(Enum):
    """None of these may change a call's trace. That of a repeated call is the last one's."""

    PLAIN = ""
    ON_NEW_THREAD = "another thread"
    WHILE_INTERRUPTED = "an interrupted thread"
    REPEATED = "many calls"


@dataclass(frozen=True)
class Call:
    id: int
    method: int
    # The class of the object, if the method needs one.
    receiver: str
    # 1 for the twin: the same classes in a second class loader.
    copy: int = 0
    route: Route = Route.DIRECT
    pick: int = 0
    # What the original throws.
    thrown: str | None = None
    manner: Manner = Manner.PLAIN

    def receiver_value(self, method: Method) -> str:
        has_none = method.is_static or method.is_constructor
        return "null" if has_none else f"{self.receiver}#{self.copy + 1}"

    def arguments(self, method: Method) -> list[str]:
        return [value(each.type, self.pick, each.slot + 1) for each in method.parameters]

    @property
    def real_route(self) -> Route:
        """Java can name only one class of a name."""
        return Route.REFLECTION if self.copy and self.route is Route.DIRECT else self.route


@dataclass(frozen=True)
class Hook:
    id: int
    method: int
    copy: int = 0
    does: Does = Does.WATCHES
    pick: int = 0
    thrown: str = PLAIN_THROWN
    # What it calls, if it does.
    call: Call | None = None

    def values(self, method: Method) -> list[str]:
        """The arguments or the result that it sets."""
        if self.does in (Does.SETS_RESULT, Does.RETURNS_INSTEAD):
            return [value(method.result, self.pick, _SET_RESULT)]
        if self.does not in (Does.SETS_ARGUMENTS, Does.CALLS_ORIGINAL_INSTEAD):
            return []
        return [value(x.type, self.pick, x.slot + 1 + _SET_ARGUMENT) for x in method.parameters]


@dataclass(frozen=True)
class Unhook:
    id: int
    hook: int


@dataclass(frozen=True)
class Collect:
    id: int


Step = Call | Hook | Unhook | Collect


@dataclass(frozen=True)
class Case:
    family: Family
    steps: tuple[Step, ...]

    @cached_property
    def hooks(self) -> list[Hook]:
        return [each for each in self.steps if isinstance(each, Hook)]

    @cached_property
    def hook_names(self) -> dict[int, str]:
        return {each.id: f"hook{number}" for number, each in enumerate(self.hooks, start=1)}

    def calls(self) -> Iterator[Call]:
        """With those that callbacks make."""
        for step in self.steps:
            if isinstance(call := step.call if isinstance(step, Hook) else step, Call):
                yield call

    def hooks_and_calls(self) -> list[Hook | Call]:
        return [*self.hooks, *self.calls()]

    def methods_of(self, call: Call) -> list[Method]:
        """The one that it names, and all that it can run."""
        named = self.family.by_id[call.method]
        is_exact = call.route is Route.ORIGINAL
        first = named if is_exact else self.family.dispatched(named, call.receiver)
        return [named, *self.family.reached(first)]

    def used_methods(self) -> list[Method]:
        used = {each.method for each in self.hooks}
        used |= {method.id for call in self.calls() for method in self.methods_of(call)}
        return [each for each in self.family.methods if each.id in used]


def result_of(method: Method) -> str:
    return value(method.result, method.pick, _RESULT)
