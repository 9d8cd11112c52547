"""What the agent's events come to, and what the ledger's entries do."""

import pytest

from pytest_arthook.engine import protocol
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Attempt, Miss
from pytest_arthook.engine.protocol import Acted, Missed, Paused, ProtocolError, Raced, RaceOrder
from pytest_arthook.engine.recording import race_entries
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Pause, PauseResult
from pytest_arthook.results.rivals import Action
from pytest_arthook.scenarios.sweep_evidence import ending_of_control, idle_rivals
from tests.support.made_up import crash, line_of, site
from tests.support.simulated import PASSED

PAUSE = Pause(line_of(), site(5), 1, twins=(site(6),))
ORDERS = [RaceOrder((PAUSE,), 1, 2)]
HUNG = Ending(Outcome.HUNG)


@pytest.mark.parametrize(
    ("events", "ending", "effect"),
    [
        ([Paused(0, 0, 5, False), Raced(0, 0, 5, "moved")], PASSED, Effect.MOVED),
        ([Raced(0, 0, 6, "blocked")], PASSED, Effect.BLOCKED),
        ([Paused(0, 0, 5, True)], crash(), Effect.FAULT),
        ([Paused(0, 0, 5, True)], HUNG, Effect.GC_STUCK),
        ([Paused(0, 0, 5, True), Acted(0)], HUNG, Effect.FAULT),
        ([Paused(0, 0, 5, False)], HUNG, Effect.FAULT),
        ([Paused(0, 0, 5, False)], Ending(Outcome.DEVICE_LOST), None),
        ([], crash(), None),
    ],
)
def test_only_a_fault_after_the_rival_began_is_the_pauses(events, ending, effect):
    [entry] = race_entries(ORDERS, events, ending)

    assert (entry.pause, entry.effect if isinstance(entry, Attempt) else None) == (PAUSE, effect)


@pytest.mark.parametrize(
    ("events", "said"),
    [
        ([Raced(0, 0, 7, "moved")], "a pause at site 7, where Backup.call"),
        ([Raced(0, 1, 5, "moved")], "which no order asked for"),
        ([Missed(1, 0)], "which no order asked for"),
        ([protocol.Traced(0, "call", [])], "in a race"),
        ([], "nothing of Backup.call"),
    ],
)
def test_an_answer_that_does_not_fit_the_orders_is_an_error(events, said):
    with pytest.raises(ProtocolError, match=said):
        list(race_entries(ORDERS, events, PASSED))


@pytest.mark.parametrize(("name", "fields"), [("survived", {}), ("acted", {"order": 0, "more": 1})])
def test_an_unknown_event_is_an_error(name, fields):
    assert protocol.read_event("acted", {"order": 0}) == Acted(0)
    with pytest.raises(ProtocolError, match="an unknown event"):
        protocol.read_event(name, fields)


@pytest.mark.parametrize(
    ("entry", "outcome"),
    [
        (Attempt(PAUSE, Effect.MOVED), Outcome.PASSED),
        (Attempt(PAUSE, Effect.UNMOVED), Outcome.INCONCLUSIVE),
        (Attempt(PAUSE, Effect.REFUSED), Outcome.INCONCLUSIVE),
        (Miss(PAUSE, False), Outcome.INCONCLUSIVE),
        (Attempt(PAUSE, Effect.FAULT, crash()), Outcome.CRASHED),
    ],
)
def test_a_control_survives_only_a_provocation_that_took(entry, outcome):
    exploration = Exploration(SweepScope(()), tasks=[[[PAUSE]]])

    exploration.ledger.add([entry])

    assert ending_of_control(exploration).outcome is outcome


@pytest.mark.parametrize(
    ("action", "effect", "doubts"),
    [
        (Action.GC, Effect.MOVED, []),
        (Action.GC, Effect.REFUSED, ["no probe moved the victim's class"]),
        (Action.UNHOOK, Effect.SURVIVED, []),
        (Action.UNHOOK, Effect.BLOCKED, []),
        (Action.UNHOOK, Effect.NOT_REACHED, ["an unhook never ran"]),
    ],
)
def test_a_rival_that_took_effect_at_no_site_has_proved_nothing(action, effect, doubts):
    pause = Pause(line_of(action=action), site(0), 1)

    assert list(idle_rivals([PauseResult(pause, effect)])) == doubts
