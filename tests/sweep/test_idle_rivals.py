"""A rival that took effect at no site has proved nothing."""

import pytest

from pytest_arthook.results.armings import Arming, Effect, Probed, Step
from pytest_arthook.results.places import ORIGINAL
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival
from pytest_arthook.sweep.sweep import _doubt_idle_rivals


@pytest.mark.parametrize(
    ("rival", "effect", "doubts"),
    [
        (Rival.GC, Effect.MOVED, []),
        (Rival.GC, Effect.REFUSED, ["no probe moved the victim's class"]),
        (Rival.UNHOOK, Effect.SURVIVED, []),
        (Rival.UNHOOK, Effect.BLOCKED, []),
        (Rival.UNHOOK, Effect.NOT_REACHED, ["an unhook never ran"]),
    ],
)
def test_one_probe(rival, effect, doubts):
    result = Result("any")

    _doubt_idle_rivals(result, [Probed(Arming("static", Step.CALL, ORIGINAL, 1, rival), effect)])

    assert result.doubts == doubts
