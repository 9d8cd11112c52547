"""Groups adjacent sites that fault in the same way."""

from collections.abc import Iterable
from itertools import groupby

from pytest_arthook.results.armings import Effect, Probed, Stage
from pytest_arthook.results.windows import Window


def find_windows(path: Iterable[Probed]) -> list[Window]:
    """A site that proved nothing either way neither joins a window nor splits one."""
    decided = [each for each in path if each.effect is Effect.FAULT or each.effect.is_proof]
    faulty = {each.arming.place for each in decided if each.effect is Effect.FAULT}
    # A site that is safe in one kind of call, or at one hit, is in the window all the same.
    telling = (e for e in decided if e.effect is Effect.FAULT or e.arming.place not in faulty)
    windows = []
    for _, group in groupby(telling, key=_kind):
        members = list(group)
        if members[0].ending is not None:
            windows.append(Window(tuple(each.arming for each in members), members[0].ending))
    return windows


def _kind(probed: Probed) -> tuple[str, Stage, str | None]:
    signature = probed.ending.signature if probed.ending else None
    return probed.arming.victim, probed.arming.step.stage, signature
