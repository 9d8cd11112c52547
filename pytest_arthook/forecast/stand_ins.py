"""Finds whether a name that is new in the given ART does the work of one that is lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.forecast.matching import are_kin
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.results.findings import Finding
from pytest_arthook.scenarios.trial_parts import PLAIN, Part
from pytest_arthook.scenarios.trials import UNALTERED, Trial, Trials
from pytest_arthook.toolchain.mangling import function_of


@dataclass(frozen=True)
class StandIn:
    name: str
    # The build works with it. Otherwise the lab cannot tell whether it would.
    is_sure: bool


@dataclass(frozen=True)
class StandInSearch:
    trials: Trials
    mimicry: Mimicry

    def run(self, lost: str, hidden: Alteration, failed: Trial, *, is_seen: bool) -> StandIn | None:
        """Each new name is given the lost one's address, to see whether the build then works."""
        successors = self.mimicry.successors_of(lost)
        aliases = {x: self.mimicry.adding(hidden, x, lost) for x in successors}
        # One that is not looked up where the fault comes cannot prevent it. That takes no pause.
        parts = [each.at(()) if each.rivals else each for each in failed.failed_parts]
        seen = zip(successors, self.trials.lookups([*aliases.values()], parts), strict=True)
        taken = [name for name, trial in seen if not is_seen or _took(trial, name, lost)]
        tried = self.trials.each((aliases[each] for each in taken), (failed.failed_parts, *PLAIN))
        if sure := next((x for x in taken if tried[aliases[x]].is_clean), None):
            return StandIn(sure, is_sure=True)
        last_word = function_of(lost)[-1]
        kin = [each for each in successors if are_kin(each, lost)]
        kin.sort(key=lambda each: function_of(each) != function_of(lost))
        unsure = [x for x in taken if _got_further(tried[aliases[x]], failed.faults[0])]
        unsure += self._asked_for_instead(lost, taken if is_seen else [], parts)
        unsure += (x for x in kin if x not in taken or function_of(x)[-1] == last_word)
        return StandIn(unsure[0], is_sure=False) if unsure else None

    def _asked_for_instead(self, lost: str, taken: list[str], parts: Sequence[Part]) -> list[str]:
        """Those that the build looks up only once the lost name is gone."""
        beside = [self.mimicry.adding(UNALTERED, each, lost) for each in taken]
        seen = zip(taken, self.trials.lookups(beside, parts), strict=True)
        return [name for name, each in seen if name not in each.found]


def _took(trial: Trial, successor: str, lost: str) -> bool:
    """One that starts with the lost name is found by that name, as a prefix."""
    asked = {successor, *([lost] if successor.startswith(lost) else [])}
    return bool(asked & (trial.found | trial.perhaps_found))


def _got_further(trial: Trial, fault: Finding) -> bool:
    """The fault is gone, though the lab's function does not do the successor's work."""
    if not trial.faults:
        return True
    return not fault.provoked and all(each.provoked for each in trial.faults)
