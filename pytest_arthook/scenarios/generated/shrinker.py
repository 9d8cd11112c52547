"""Finds the simplest case that still shows a fault. It is given a function, and knows no device."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce

from pytest_arthook.scenarios.generated import edits
from pytest_arthook.scenarios.generated.cases import Case
from pytest_arthook.scenarios.generated.edits import Edit
from pytest_arthook.scenarios.generated.model import fitted
from pytest_arthook.scenarios.generated.runner import Trial
from pytest_arthook.scenarios.generated.traits import HARMLESS, traits_of

Run = Callable[[Sequence[Case]], Iterator[Trial]]

# The first two need no compiler.
_STAGES = (edits.fewer_steps, edits.plainer_steps, edits.fewer_methods, edits.plainer_classes)
# It would leave a case larger than need be, and no less true.
_MAX_ROUNDS = 60


class Shrinker:
    def __init__(self, trial: Trial, run: Run, abilities: Collection[str]) -> None:
        """`trial` must have failed with no case before it in its process, as `best` always has."""
        self.best, self._run, self._abilities = trial, run, abilities
        self._tried = {trial.case}

    def shrink(self) -> None:
        for stage in _STAGES:
            for _ in range(_MAX_ROUNDS):
                if not self._improve(stage(self.best.case)):
                    break

    def _improve(self, possible: Sequence[Edit]) -> bool:
        """A process and a compiler are slow to start, so one round tries many sets of edits."""
        edited = (reduce(lambda x, edit: edit(x), y, self.best.case) for y in _sets_of(possible))
        valid = (fitted(each, self._abilities) for each in edited if each.family.is_valid)
        cases = [each for each in dict.fromkeys(valid) if each.steps and each not in self._tried]
        # A case with a new trait could fail for another reason, and this fault would be lost.
        allowed = traits_of(self.best.case) | HARMLESS
        cases = [each for each in cases if traits_of(each) <= allowed]
        for case, trial in zip(cases, self._run(cases) if cases else (), strict=True):
            self._tried.add(case)
            if trial.fault == self.best.fault and trial.earlier:
                [trial] = self._run([trial.case])
            if trial.fault == self.best.fault:
                self.best = trial
                self._tried.add(trial.case)
                return True
        return False


def _sets_of(possible: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """The boldest first: all, all but one or two in a row, and then ever shorter runs."""
    count = len(possible)
    yield possible
    for left_out in (1, 2):
        yield from ([*possible[:at], *possible[at + left_out :]] for at in range(count))
    size = count
    while size > 1:
        size = (size + 1) // 2
        yield from (possible[at : at + size] for at in range(0, count, size))
