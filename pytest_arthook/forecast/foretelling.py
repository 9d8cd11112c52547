"""Tries on a lab what one ART's losses do to a build, and says which of them is to blame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.forecast.art_files import GivenArt
from pytest_arthook.forecast.matching import are_kin
from pytest_arthook.forecast.mimicry import Mimicry
from pytest_arthook.forecast.stand_ins import StandInSearch
from pytest_arthook.lab.altered_art import Alteration
from pytest_arthook.results.art_names import REFUSES, WORKS, ArtName
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.stripped_art import NO_LIBLZMA, needs_liblzma, try_other_tables
from pytest_arthook.scenarios.trial_parts import PLAIN, STRONG, WHOLE
from pytest_arthook.scenarios.trials import UNALTERED, Trial, Trials
from pytest_arthook.toolchain.symbol_tables import Table


def foretell(trials: Trials, mimicry: Mimicry, art: GivenArt, result: Result) -> None:
    """Fills in the result's `art_names`, and adds its findings and doubts."""
    if art.tables.local_table is Table.DEBUGDATA and needs_liblzma(trials.target):
        mimicry = mimicry.unpacked()
        if any(each.table == Table.DEBUGDATA for each in result.art_names or ()):
            result.doubt(NO_LIBLZMA)
    _Foretelling(trials, mimicry, art, result).run()


@dataclass
class _Foretelling:
    trials: Trials
    mimicry: Mimicry
    art: GivenArt
    result: Result

    def run(self) -> None:
        mimicry, trials = self.mimicry, self.trials
        found = trials.one(UNALTERED, PLAIN).found.intersection(mimicry.names)
        for name in self._unreadable(found):
            self._row(name).is_unreadable = True
        losses = [x for x in self._rows if x.is_unreadable or x.name in mimicry.lost]
        # One that the build never asks for would be the unaltered run again.
        asked = [each for each in losses if each.name in found or not found]
        alone = [mimicry.hiding(UNALTERED, [each.name]) for each in asked]
        tried = trials.each(alone, PLAIN)
        for row, alteration in zip(asked, alone, strict=True):
            self._judge_harmless(row, tried[alteration], is_seen=row.name in found)
        for row, alteration in zip(asked, alone, strict=True):
            if tried[alteration].faults and not self._goes_with_others(row, losses):
                self._judge_harmful([row], alteration, tried[alteration], is_seen=row.name in found)
        unasked = [each for each in losses if each not in asked]
        self._look_for_first_choices(unasked, found)
        seen = found.union(*(each.found for each in tried.values()))
        probes = self._judge_together(losses, unasked, seen)
        self.result.evidence.update(
            names_looked_up=len(found), names_lost=len(losses), probes_armed=probes
        )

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
        if not others or (trial := self.trials.one(hidden, PLAIN)).faults:
            return False
        self._judge_harmless(row, trial, is_seen=True)
        self.result.notes.append(f"{row.demangled} is missed only if it is the only loss")
        return True

    def _judge_harmful(
        self, rows: Sequence[ArtName], hidden: Alteration, failed: Trial, *, is_seen: bool
    ) -> bool:
        """For names whose loss together gives a fault. Says whether a stand-in prevents that."""
        search, fault = StandInSearch(self.trials, self.mimicry), failed.faults[0]
        sure: list[tuple[ArtName, str]] = []
        unsure = [(each, each.stand_in) for each in rows if each.stand_in]
        for row in (each for each in rows if not each.stand_in):
            if found := search.run(row.name, hidden, failed, is_seen=is_seen):
                (sure if found.is_sure else unsure).append((row, found.name))
        if sure:
            # A build can be content with any address, so the likelier pair is taken.
            row, name = max(sure, key=lambda pair: are_kin(pair[0].name, pair[1]))
            row.stand_in, row.without = name, WORKS
            return True
        for row in rows:
            row.stand_in, row.without = None, _effect(fault)
        names = " and ".join(each.demangled for each in rows)
        for row, name in unsure:
            row.possible_stand_in = name
            self.result.doubt(
                f"without {names} the build {_does(fault)}, and the lab cannot tell whether "
                f"{demangle(name)} stands in for {row.demangled if rows[1:] else 'it'}. "
                f"See how it uses these two:\n  {row.name}\n  {name}"
            )
        if not unsure and self.art.has_only_exports:
            self.result.doubt(
                f"without {names} the build {_does(fault)}, but {self.art.name} lists only "
                "exports, and the name may be in another table. Give the libart.so itself"
            )
        elif not unsure:
            where = "".join(f", which is only in {_section(x)}" for x in rows if x.is_unreadable)
            method = "together" if rows[1:] else rows[0].name
            self._blame(fault, method, f"for want of {names}{where}")
        return False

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
    ) -> int:
        """Rivals are costly, so only here do the losses meet them. Gives the number of probes.

        Those that do harm are left in, so that it shows what would be left after a mend.
        """
        gone = [each for each in losses if each.without in (WORKS, None)]
        is_readable = not any(each.is_unreadable for each in losses if each not in gone)
        base = self.mimicry.with_its_tables() if is_readable else UNALTERED
        without = partial(self._without, base, unasked)
        trial, probes = Trial(), 0
        while gone:
            trial = self.trials.one(without(gone), (trial.failed_parts, *WHOLE))
            probes += trial.probes
            rows, failed = self._fewest(gone, without, trial)
            if not rows:
                break
            if not self._judge_harmful(rows, without(rows), failed, is_seen=bool(seen)):
                gone = [each for each in gone if each not in rows]
        if not gone and base == UNALTERED:
            trial = Trial()
        elif not gone:
            trial, _ = try_other_tables(self.trials, base, self.mimicry.kept)
        self._judge_the_rest(gone, trial)
        for each in gone:
            if each not in unasked and each.stand_in:
                self.result.notes.append(
                    f"{demangle(each.stand_in)} stands in for {each.demangled}"
                )
            if each in unasked and not each.stand_in and each.name not in seen | trial.found:
                self._doubt_unasked(each)
            elif not trial.is_clean:
                each.without = None
            elif each in unasked:
                each.without = WORKS
        return probes or trial.probes

    def _without(
        self, base: Alteration, unasked: Sequence[ArtName], gone: Sequence[ArtName]
    ) -> Alteration:
        alteration = self.mimicry.hiding(base, [each.name for each in gone])
        for each in gone:
            if each.stand_in and each not in unasked:
                alteration = self.mimicry.adding(alteration, each.stand_in, each.name)
        return alteration

    def _fewest(
        self, rows: list[ArtName], without: Callable[[list[ArtName]], Alteration], failed: Trial
    ) -> tuple[list[ArtName], Trial]:
        """Puts the names back in turn, and keeps those whose loss the fault needs."""
        if not failed.faults:
            return [], failed
        needed = rows
        for row in rows:
            fewer = [each for each in needed if each is not row]
            trial = self.trials.one(without(fewer), [failed.failed_parts])
            if trial.outcomes & failed.outcomes:
                needed, failed = fewer, replace(trial, failed_parts=failed.failed_parts)
        return needed, failed

    def _judge_the_rest(self, gone: Sequence[ArtName], trial: Trial) -> None:
        """A fault that is still there comes with no name lost."""
        cause = f"with the tables of {self.art.name}"
        if trial.faults and self.art.has_only_exports:
            self.result.doubt(
                f"{cause} the build {_does(trial.faults[0])}. Give the libart.so itself"
            )
        elif trial.faults:
            self._blame(trial.faults[0], "together", cause)
        elif trial.doubts:
            cause += f" and without {'; '.join(each.demangled for each in gone)}" if gone else ""
            self.result.doubt(f"the run {cause} proves too little: {trial.doubts[0]}")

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


def _effect(fault: Finding) -> str:
    outcome = fault.ending.outcome
    return REFUSES if outcome is Outcome.FAILED_TO_START else outcome.value


def _does(fault: Finding) -> str:
    return "refuses to start" if _effect(fault) == REFUSES else f"fails ({_effect(fault)})"


def _section(row: ArtName) -> str:
    suffix = " with a suffix" if "." in (row.symbol or "") else ""
    return f"{Table(row.table).section}{suffix}, where the build's resolver cannot find it"
