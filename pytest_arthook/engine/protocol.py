"""The orders that the agent is given and the events that it answers with, as in arthook.engine.

An order's id is its place among those of its process.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_arthook.engine.ledger import Rounds
from pytest_arthook.results.pauses import Line, Pause
from pytest_arthook.results.workloads import Step, Workload


class ProtocolError(Exception):
    """The agent said something that no order of ours can have led to."""


@dataclass(frozen=True)
class SurveyOrder:
    """Trace these steps in `count` rounds of each workload."""

    workloads: tuple[Workload, ...]
    steps: tuple[Step, ...]
    rounds: Rounds
    count: int


@dataclass(frozen=True)
class RaceOrder:
    """Make these pauses, all of one line, in a round each. RaceOrder.java explains the fields."""

    pauses: tuple[Pause, ...]
    plain_rounds: int
    patience: int
    arms_all: bool = False
    is_early: bool = False

    @property
    def line(self) -> Line:
        return self.pauses[0].line

    @property
    def workloads(self) -> tuple[Workload, ...]:
        return (self.line.workload,)


Order = SurveyOrder | RaceOrder


@dataclass(frozen=True)
class RoundBegan:
    order: int
    workload: int


@dataclass(frozen=True)
class Traced:
    order: int
    step: str
    sites: list[int]
    # The places in `sites` of the hits of the framework's own threads.
    elsewhere: Sequence[int] = ()


@dataclass(frozen=True)
class Generated:
    """A site of the trace that follows. GeneratedSite explains the fields."""

    site: int
    # `CLASS#METHOD`, or empty.
    method: str
    number: int
    is_in_method: bool
    code: list[int]


@dataclass(frozen=True)
class OwnGc:
    order: int
    step: str
    site: int


@dataclass(frozen=True)
class Unsupported:
    order: int
    reason: str


@dataclass(frozen=True)
class Exempt:
    workload: int
    step: str
    rival: str
    reason: str


@dataclass(frozen=True)
class BreakpointsFailed:
    reason: str


@dataclass(frozen=True)
class FollowingFailed:
    pass


@dataclass(frozen=True)
class Paused:
    """The rival is about to act. `spot` is the pause's place in its order."""

    order: int
    spot: int
    site: int
    # The paused thread does the rival's work, and says `Acted` after it.
    acts_itself: bool


@dataclass(frozen=True)
class Acted:
    order: int


@dataclass(frozen=True)
class Raced:
    """The round of a pause has ended well."""

    order: int
    spot: int
    site: int
    effect: str


@dataclass(frozen=True)
class Missed:
    order: int
    spot: int


_Failure = Unsupported | BreakpointsFailed | FollowingFailed
SurveyEvent = RoundBegan | Generated | Traced | OwnGc | Exempt | _Failure
Event = SurveyEvent | Paused | Acted | Raced | Missed
_EVENTS: dict[str, type[Event]] = {
    "round": RoundBegan,
    "generated": Generated,
    "traced": Traced,
    "own-gc": OwnGc,
    "unsupported": Unsupported,
    "exempt": Exempt,
    "no-breakpoints": BreakpointsFailed,
    "not-followed": FollowingFailed,
    "paused": Paused,
    "acted": Acted,
    "raced": Raced,
    "missed": Missed,
}


def read_event(name: str, fields: Mapping[str, Any]) -> Event:
    try:
        return _EVENTS[name](**fields)
    except (KeyError, TypeError) as error:
        raise ProtocolError(f"an unknown event {name!r}, with {sorted(fields)}") from error


def workloads_of(orders: Iterable[Order]) -> list[Workload]:
    """The agent knows each by its place here."""
    return list(dict.fromkeys(each for order in orders for each in order.workloads))


def write_orders(orders: Sequence[Order]) -> dict[str, list[str]]:
    """As the agent's settings. They are terse, as adb's commands end at 4 KB up to Android 6."""
    workloads = workloads_of(orders)
    pauses = [x for order in orders if isinstance(order, RaceOrder) for x in order.pauses]
    families = (":".join(str(site.id) for site in (x.site, *x.twins)) for x in pauses if x.twins)
    return {
        "workloads": [f"{each.java_class}:{each.argument}" for each in workloads],
        "orders": ["/".join(map(str, _fields(*each, workloads))) for each in enumerate(orders)],
        "twins": list(dict.fromkeys(families)),
    }


def _fields(number: int, order: Order, workloads: Sequence[Workload]) -> Iterator[object]:
    if isinstance(order, SurveyOrder):
        yield from ("survey", number, "+".join(step.name for step in order.steps))
        yield from (order.rounds.value, order.count)
        yield "+".join(str(workloads.index(each)) for each in order.workloads)
        return
    line = order.line
    yield from ("race", number, workloads.index(line.workload), line.step.name, line.action.value)
    yield from (order.plain_rounds, order.patience, int(order.arms_all), int(order.is_early))
    yield "+".join(map(_spot, order.pauses))


def _spot(pause: Pause) -> str:
    mark = "!" if pause.site.pauses_natively else "."
    return f"{pause.site.id}{mark}{pause.hit}{'e' if pause.is_elsewhere else ''}"
