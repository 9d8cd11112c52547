"""Turns what one process reported, and how it ended, into entries of the ledger."""

from collections.abc import Iterator, Mapping, Sequence

from pytest_arthook.builds.site import Site
from pytest_arthook.engine import protocol
from pytest_arthook.engine.generated import site_of
from pytest_arthook.engine.ledger import (
    Attempt,
    Entry,
    Exemption,
    Miss,
    NoBreakpoints,
    NotFollowed,
    SurveyFailure,
    Trace,
    Unprovoked,
)
from pytest_arthook.engine.protocol import Event, ProtocolError, RaceOrder, SurveyOrder
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Line, Pause
from pytest_arthook.results.rivals import Action


def survey_entries(
    orders: Sequence[SurveyOrder],
    events: Sequence[Event],
    ending: Ending,
    named: Mapping[int, Site],
    abi: str = "",
) -> Iterator[Entry]:
    """Sites that are not in `named` have been left out of the sweep."""
    sites = dict(named)
    workloads = protocol.workloads_of(orders)
    steps = {step.name: step for each in workloads for step in each.steps}
    workload, own_gc = workloads[0], None
    for event in events:
        match event:
            case protocol.RoundBegan():
                workload, own_gc = workloads[event.workload], None
            case protocol.Generated():
                sites[event.site] = site_of(event, abi)
            case protocol.Traced():
                rounds, own_gc = orders[event.order].rounds, None
                yield Trace(workload, steps[event.step], rounds, *_hits(event, sites))
            case protocol.OwnGc():
                line = Line(workload, steps[event.step], Action.GC)
                own_gc = Pause(line, sites[event.site], 1) if event.site in sites else None
            case protocol.Unsupported():
                yield Exemption(workload, f"{workload.title}: {event.reason}")
            case protocol.Exempt():
                step, action = steps[event.step], Action(event.rival)
                yield Exemption(workloads[event.workload], event.reason, step, action)
            case protocol.BreakpointsFailed():
                yield NoBreakpoints(event.reason)
            case protocol.FollowingFailed():
                yield NotFollowed()
            case _:
                raise ProtocolError(f"{event} in a survey")
    if ending.outcome is not Outcome.PASSED:
        yield SurveyFailure(workload, ending, own_gc)


def _hits(
    event: protocol.Traced, sites: Mapping[int, Site]
) -> tuple[tuple[Site, ...], frozenset[int]]:
    kept, marked = [at for at, x in enumerate(event.sites) if x in sites], set(event.elsewhere)
    elsewhere = frozenset(now for now, before in enumerate(kept) if before in marked)
    return tuple(sites[event.sites[at]] for at in kept), elsewhere


def race_entries(
    orders: Sequence[RaceOrder], events: Sequence[Event], ending: Ending
) -> Iterator[Entry]:
    heard: set[Pause] = set()
    fruitful: set[int] = set()
    for event in events:
        if isinstance(event, protocol.Raced):
            heard.add(pause := _pause_of(orders, event))
            fruitful.add(event.order)
            yield Attempt(pause, Effect(event.effect))
        elif isinstance(event, protocol.Missed):
            heard.add(pause := _pause_of(orders, event))
            yield Miss(pause, orders[event.order].arms_all and event.order in fruitful)
        elif not isinstance(event, protocol.Paused | protocol.Acted):
            raise ProtocolError(f"{event} in a race")
    unheard = [pause for order in orders for pause in order.pauses if pause not in heard]
    if ending.outcome is Outcome.PASSED:
        if unheard:
            raise ProtocolError(f"nothing of {unheard[0]}")
    elif (pause_under_way := under_way(orders, events)) and ending.outcome.is_fault:
        last = events[-1]
        is_acting = isinstance(last, protocol.Paused) and last.acts_itself
        is_stuck = is_acting and ending.outcome is Outcome.HUNG
        yield Attempt(pause_under_way, Effect.GC_STUCK if is_stuck else Effect.FAULT, ending)
    else:
        yield Unprovoked(pause_under_way or (unheard or orders[-1].pauses)[0], ending)


def under_way(orders: Sequence[RaceOrder], events: Sequence[Event]) -> Pause | None:
    """The pause whose rival had begun, and whose round had not ended."""
    last = next((x for x in reversed(events) if not isinstance(x, protocol.Acted)), None)
    return _pause_of(orders, last) if isinstance(last, protocol.Paused) else None


def _pause_of(
    orders: Sequence[RaceOrder], event: protocol.Paused | protocol.Raced | protocol.Missed
) -> Pause:
    try:
        pause = orders[event.order].pauses[event.spot]
    except IndexError:
        raise ProtocolError(f"{event}, which no order asked for") from None
    meant = (site.id for site in (pause.site, *pause.twins))
    if not isinstance(event, protocol.Missed) and event.site not in meant:
        raise ProtocolError(f"a pause at site {event.site}, where {pause} was meant")
    return pause
