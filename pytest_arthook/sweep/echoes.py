"""Keeps a long native path from being armed whole for every victim.

An echo is a row of sites that a victim runs just as an earlier one did. What can differ is a guard
or a stale value that it brings along. Either shows at the echo's first site, so that one is armed,
and the others only if it fares differently.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from pytest_arthook.results.armings import Arming, Effect
from pytest_arthook.results.rivals import Stage
from pytest_arthook.sweep.probing import Probing

# Up to here, a victim's path is cheap enough to arm again.
MOST_SITES_ARMED_AGAIN = 500


class Repeats:
    """The native armings of an installation or a removal that repeat an earlier victim's."""

    def __init__(self, armings: Sequence[Arming]) -> None:
        # By the arming of a first hit: the earlier victim's, and how far apart the two paths are.
        self._models: dict[Arming, tuple[Arming, int]] = {}
        self._lines: list[list[Arming]] = []
        firsts: dict[object, tuple[Arming, int]] = {}
        for _, group in groupby(filter(_may_echo, armings), lambda each: each.place[:3]):
            line, models = list(group), {}
            for at, each in enumerate(x for x in line if x.hit == 1):
                model, model_at = firsts.setdefault(each.place[1:], (each, at))
                if model is not each and each.site.is_native:
                    models[each] = model, at - model_at
            if len(models) > MOST_SITES_ARMED_AGAIN:
                self._models |= models
                self._lines.append(line)

    def echoes(self, effects: Mapping[Arming, Effect]) -> Iterator[list[Arming]]:
        """Each follows one earlier path with no fork, and that path had one effect all along."""
        for line in self._lines:
            for kind, members in groupby(self._kinds(line, effects), lambda pair: pair[0]):
                if kind is not None:
                    yield [each for _, each in members if each.site.is_native]

    def is_as_before(self, first: Arming, effects: Mapping[Arming, Effect]) -> bool:
        effect = effects.get(first, Effect.NOT_RUN)
        return effect.is_proof and effect is effects.get(self._models[first][0])

    def _kinds(
        self, line: Sequence[Arming], effects: Mapping[Arming, Effect]
    ) -> Iterator[tuple[object, Arming]]:
        """A later hit goes with the first hit that it follows."""
        kind: object = None
        for each in line:
            if each in self._models:
                model, shift = self._models[each]
                kind = model.victim, shift, effects.get(model)
            elif each.hit == 1:
                kind = None
            yield kind, each


def arm_sparing_echoes(probing: Probing, armings: Sequence[Arming]) -> int:
    """Returns the number of armings that it spared."""

    def effects() -> dict[Arming, Effect]:
        return {each.arming: each.effect for each in probing.path}

    repeats = Repeats(armings if probing.terrain.reach.spares_echoes else ())
    order = {each: at for at, each in enumerate(armings)}
    held_back = {each for echo in repeats.echoes({}) for each in echo}
    try:
        probing.arm([each for each in armings if each not in held_back])
        if probing.stopped_early or not held_back:
            return 0
        echoes = list(repeats.echoes(effects()))
        probing.arm([each[0] for each in echoes], are_adjacent=False)
        if probing.stopped_early:
            return 0
        seen = effects()
        rest = [x for each in echoes if not repeats.is_as_before(each[0], seen) for x in each[1:]]
        probing.arm(rest)
        return len(held_back) - len(echoes) - len(rest)
    finally:
        probing.path.sort(key=lambda each: order[each.arming])


def _may_echo(arming: Arming) -> bool:
    """Not in a call, where the victims differ in the objects that they pass."""
    return arming.step.stage is not Stage.CALL and not arming.needs_fresh_process
