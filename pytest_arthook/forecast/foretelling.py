"""Tries on a lab what one ART's losses do to a build, and says which of them is to blame."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.forecast.art_files import GivenArt
from pytest_arthook.forecast.matching import are_kin
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.results.art_names import REFUSES, WORKS, ArtName
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.stripped_art import NO_LIBLZMA, needs_liblzma, try_other_tables
from pytest_arthook.scenarios.trial_parts import CASES, PLAIN, START, STRONG, WHOLE, Part, Waves
from pytest_arthook.scenarios.trials import UNALTERED, Trial, Trials
from pytest_arthook.toolchain.mangling import function_of
from pytest_arthook.toolchain.symbol_tables import Table


def foretell(trials: Trials, mimicry: Mimicry, art: GivenArt, result: Result) -> Result:
    """A copy of the result, with its `art_names` filled in and its findings and doubts.

    Rivals are costly, so the losses meet them together. If that fails, each is tried alone at the
    places that failed, and those that are left meet the rivals together again. Only a fault that
    this puts down to no one name has each of them swept alone.
    """
    if art.tables.local_table is Table.DEBUGDATA and needs_liblzma(trials.target):
        mimicry = mimicry.unpacked()
        if any(each.table == Table.DEBUGDATA for each in result.art_names or ()):
            result.doubt(NO_LIBLZMA)
    suspects: list[Part] = []
    waves = PLAIN
    while True:
        attempt = _Foretelling(trials, mimicry, art, deepcopy(result), waves)
        together = attempt.run()
        if not together.faults or attempt.sweeps_each:
            return attempt.result
        new = [each for each in together.failed_parts if each.only and each not in suspects]
        suspects += new
        waves = (*PLAIN, [*suspects], *(() if new else STRONG[len(PLAIN) :]))


@dataclass
class _Foretelling:
    trials: Trials
    mimicry: Mimicry
    art: GivenArt
    result: Result
    # What each loss is put through alone.
    waves: Waves

    @property
    def sweeps_each(self) -> bool:
        return STRONG[-1] in self.waves

    def run(self) -> Trial:
        """Gives the trial of the losses together."""
        mimicry, trials = self.mimicry, self.trials
        found = trials.one(UNALTERED, PLAIN).found.intersection(mimicry.names)
        for name in self._unreadable(found):
            self._row(name).is_unreadable = True
        losses = [x for x in self._rows if x.is_unreadable or x.name in mimicry.lost]
        # One that the build never asks for would be the unaltered run again.
        asked = [each for each in losses if each.name in found or not found]
        alone = [mimicry.hiding(UNALTERED, [each.name]) for each in asked]
        tried = trials.each(alone, self.waves)
        for row, alteration in zip(asked, alone, strict=True):
            self._judge_harmless(row, tried[alteration], is_seen=row.name in found)
        for row, alteration in zip(asked, alone, strict=True):
            if tried[alteration].faults and not self._goes_with_others(row, losses):
                self._look_for_stand_in(
                    row, alteration, tried[alteration], is_seen=row.name in found
                )
        unasked = [each for each in losses if each not in asked]
        self._look_for_first_choices(unasked, found)
        seen = found.union(*(each.found for each in tried.values()))
        together = self._judge_together(losses, unasked, seen)
        self.result.evidence.update(
            names_looked_up=len(found), names_lost=len(losses), probes_armed=together.probes
        )
        return together

    @property
    def _rows(self) -> list[ArtName]:
        return self.result.art_names or []

    def _row(self, name: str) -> ArtName:
        return next(each for each in self._rows if each.name == name)

    def _unreadable(self, found: set[str]) -> list[str]:
        """A build that gives up at one name never asks for the next, so each is tried alone."""
        mimicry = self.mimicry
        still_found = self.trials.one(mimicry.with_its_tables(), PLAIN).found
        unfound = [each for each in mimicry.kept if each in found - still_found]
        base = mimicry.with_all_exported()
        if unfound and not found <= self.trials.one(base, PLAIN).found:
            # Some name is read from .symtab alone, so the others must stay there.
            base = UNALTERED
        suspects = {each: mimicry.moving(base, each) for each in unfound}
        for waves in (PLAIN[:1], PLAIN):
            tried = self.trials.each(suspects.values(), waves)
            suspects = {name: x for name, x in suspects.items() if name not in tried[x].found}
        # Only what the build then does can tell whether it took a name with a suffix.
        unsure = [x for name, x in suspects.items() if name in tried[x].perhaps_found]
        tried = self.trials.each(unsure, STRONG)
        return [name for name, x in suspects.items() if x not in tried or tried[x].faults]

    def _judge_harmless(self, row: ArtName, trial: Trial, *, is_seen: bool) -> None:
        if trial.faults:
            return
        if trial.doubts:
            doubt = trial.doubts[0]
            self.result.doubt(f"the run without {row.demangled} proves too little: {doubt}")
        elif is_seen:
            row.without = WORKS
        else:
            self._doubt_unasked(row)

    def _goes_with_others(self, row: ArtName, losses: Sequence[ArtName]) -> bool:
        """A build may fail without a constructor alone, and not if the destructor is gone too."""
        others = [
            each.name
            for each in losses
            if each is not row
            and not each.stand_in
            and (each.without == WORKS or are_kin(each.name, row.name))
        ]
        hidden = self.mimicry.hiding(UNALTERED, [row.name, *others])
        if not others or (trial := self.trials.one(hidden, self.waves)).faults:
            return False
        self._judge_harmless(row, trial, is_seen=True)
        self.result.notes.append(f"{row.demangled} is missed only if it is the only loss")
        return True

    def _look_for_stand_in(
        self, row: ArtName, hidden: Alteration, failed: Trial, *, is_seen: bool
    ) -> None:
        """Each new name is given the lost one's address, to see whether the build then works."""
        mimicry, trials, fault = self.mimicry, self.trials, failed.faults[0]
        successors = mimicry.successors_of(row.name)
        aliases = {x: mimicry.adding(hidden, x, row.name) for x in successors}
        # One that is not looked up before the fault comes cannot prevent it.
        parts = [each for each in failed.failed_parts if each.scenarios] or [START, CASES]
        seen = dict(zip(aliases, trials.lookups([*aliases.values()], parts), strict=True))
        taken = [x for x in successors if not is_seen or self._took(seen[x], x, row)]
        tried = trials.each((aliases[each] for each in taken), (parts, *self.waves))
        row.stand_in = next((x for x in taken if _is_clean(tried[aliases[x]])), None)
        row.without = WORKS if row.stand_in else _effect(fault)
        if row.stand_in:
            self.result.notes.append(f"{demangle(row.stand_in)} stands in for {row.demangled}")
            return
        last_word = function_of(row.name)[-1]
        kin = [each for each in successors if are_kin(each, row.name)]
        kin.sort(key=lambda each: function_of(each) != function_of(row.name))
        unsure = [x for x in taken if _got_further(tried[aliases[x]], fault)]
        unsure += self._asked_for_instead(row, taken if is_seen else [], parts)
        unsure += (x for x in kin if x not in taken or function_of(x)[-1] == last_word)
        if unsure:
            row.possible_stand_in = unsure[0]
            self.result.doubt(
                f"without {row.demangled} the build {_does(fault)}, and the lab cannot tell "
                f"whether {demangle(unsure[0])} stands in for it. See how it uses these two:"
                f"\n  {row.name}\n  {unsure[0]}"
            )
        elif self.art.has_only_exports:
            self.result.doubt(
                f"without {row.demangled} the build {_does(fault)}, but {self.art.name} lists only "
                "exports, and the name may be in another table. Give the libart.so itself"
            )
        else:
            where = f", which is only in {_section(row)}" if row.is_unreadable else ""
            self._blame(fault, row.name, f"for want of {row.demangled}{where}")

    def _took(self, trial: Trial, successor: str, row: ArtName) -> bool:
        """One that starts with the lost name is found by that name, as a prefix."""
        asked = {successor, *([row.name] if successor.startswith(row.name) else [])}
        return bool(asked & (trial.found | trial.perhaps_found))

    def _asked_for_instead(self, row: ArtName, taken: list[str], parts: list[Part]) -> list[str]:
        """Those that the build looks up only once the lost name is gone."""
        beside = [self.mimicry.adding(UNALTERED, each, row.name) for each in taken]
        seen = zip(taken, self.trials.lookups(beside, parts), strict=True)
        return [name for name, each in seen if name not in each.found]

    def _look_for_first_choices(self, unasked: Sequence[ArtName], found: set[str]) -> None:
        """A fallback is looked up only once the name that the build prefers is hidden."""
        kept = (each for each in self._rows if each.table and not each.is_unreadable)
        names = [each.name for each in kept if each.name in found] if unasked else []
        hidden = [self.mimicry.hiding(UNALTERED, [each]) for each in names]
        for name, instead in zip(names, self.trials.lookups_at_start(hidden), strict=True):
            for row in (
                each for each in unasked if each.name in instead.found | instead.perhaps_found
            ):
                row.stand_in = row.stand_in or name

    def _judge_together(
        self, losses: Sequence[ArtName], unasked: Sequence[ArtName], seen: set[str]
    ) -> Trial:
        """Leaves in those that do harm alone, so that it shows what would be left after a mend."""
        mimicry = self.mimicry
        gone = [each for each in losses if each.without in (WORKS, None)]
        harmful = [each for each in losses if each not in gone]
        is_readable = not any(each.is_unreadable for each in harmful)
        base = mimicry.with_its_tables() if is_readable else UNALTERED
        alteration = mimicry.hiding(base, [each.name for each in gone])
        for each in gone:
            if each.stand_in and each not in unasked:
                alteration = mimicry.adding(alteration, each.stand_in, each.name)
        if gone:
            trial = self.trials.one(alteration, WHOLE)
        elif alteration == UNALTERED:
            return Trial()
        else:
            trial, _ = try_other_tables(self.trials, alteration, mimicry.kept)
        names = "; ".join(each.demangled for each in gone)
        cause = f"with the tables of {self.art.name}" + (f" and without {names}" if gone else "")
        if trial.faults and self.art.has_only_exports:
            self.result.doubt(
                f"{cause} the build {_does(trial.faults[0])}. Give the libart.so itself"
            )
        elif trial.faults:
            self._blame(trial.faults[0], "together", cause)
        elif trial.doubts:
            self.result.doubt(f"the run {cause} proves too little: {trial.doubts[0]}")
            for each in () if self.sweeps_each else gone:
                each.without = None
        for each in unasked:
            if not each.stand_in and each.name not in seen | trial.found:
                self._doubt_unasked(each)
            elif _is_clean(trial):
                each.without = WORKS
        return trial

    def _doubt_unasked(self, row: ArtName) -> None:
        self.result.doubt(
            f"{row.demangled} is lost, and the build was not seen to look it up on "
            f"{self.trials.lab.name}, so nothing shows that it can do without"
        )

    def _blame(self, fault: Finding, method: str, cause: str) -> None:
        replay = self.trials.target.replay("symbols", *self.art.words)
        provocation = f"{fault.provocation}, {cause}"
        ending = replace(fault.ending, missing_names=())
        note = f"foretold: on {self.art.name} the build {_does(fault)} {cause}"
        self.result.add(Finding(ending, method, provocation, replay, notes=(note,)))


def _is_clean(trial: Trial) -> bool:
    return not trial.faults and not trial.doubts


def _got_further(trial: Trial, fault: Finding) -> bool:
    """The fault is gone, though the lab's function does not do the successor's work."""
    if not trial.faults:
        return True
    return not fault.provoked and all(each.provoked for each in trial.faults)


def _effect(fault: Finding) -> str:
    outcome = fault.ending.outcome
    return REFUSES if outcome is Outcome.FAILED_TO_START else outcome.value


def _does(fault: Finding) -> str:
    return "refuses to start" if _effect(fault) == REFUSES else f"fails ({_effect(fault)})"


def _section(row: ArtName) -> str:
    suffix = " with a suffix" if "." in (row.symbol or "") else ""
    return f"{Table(row.table).section}{suffix}, where the build's resolver cannot find it"
