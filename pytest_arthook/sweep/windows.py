"""Groups adjacent sites that fault in the same way."""

from collections.abc import Iterable
from itertools import groupby

from pytest_arthook.results.armings import Effect, Probed
from pytest_arthook.results.windows import Window


def find_windows(path: Iterable[Probed]) -> list[Window]:
    """A site at which the rival did nothing neither joins a window nor splits one."""
    decided = [each for each in path if each.effect.is_telling]
    faulty = {each.arming.place for each in decided if each.effect.is_in_window}
    # A site that is safe in one kind of call, or at one hit, is in the window all the same.
    telling = (x for x in decided if x.effect.is_in_window or x.arming.place not in faulty)
    windows = []
    for _, group in groupby(telling, key=_kind):
        members = list(group)
        # Java first, as its sites have source lines.
        faults = sorted(
            (each for each in members if each.effect is Effect.FAULT),
            key=lambda each: each.arming.site.is_native,
        )
        if faults and faults[0].ending is not None:
            armings = tuple(each.arming for each in members)
            unarmed = frozenset(x.site for x in armings) - {each.arming.site for each in faults}
            windows.append(Window(armings, faults[0].arming, faults[0].ending, passed_over=unarmed))
    return windows


def _kind(probed: Probed) -> tuple[object, str | None]:
    return probed.arming.place[:3], probed.ending.signature if probed.ending else None
