"""Searches for cases that fail, and makes one finding of each fault."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.core import progress
from pytest_arthook.core.errors import ArthookError, DeviceLost
from pytest_arthook.core.options import DECLARED
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.generated.cases import Call, Case, Does, Hook, Route, Unhook
from pytest_arthook.scenarios.generated.classes import Family, Method
from pytest_arthook.scenarios.generated.edits import sliced, with_gcs
from pytest_arthook.scenarios.generated.generator import cases_of
from pytest_arthook.scenarios.generated.model import (
    CALLS_ORIGINAL,
    REPLACES,
    UNHOOKS,
    UNSUPPORTED,
    fitted,
)
from pytest_arthook.scenarios.generated.reproducer import attach_test
from pytest_arthook.scenarios.generated.runner import Runner, Stopped, Trial
from pytest_arthook.scenarios.generated.shrinker import Shrinker
from pytest_arthook.scenarios.generated.traits import name_of, traits_of
from pytest_arthook.scenarios.java import MAX_SKIPPED_SHARE

GENERATED = "generated"
# The `method` of a finding that no case shows alone.
MANY_CASES = "many cases in one process"
# They share a dex file, and this much time to run or to shrink one that fails.
BATCH, TIMEOUT_S = 300, 900
MAX_SHRUNK = 12

_PLAIN = Family(("A",), (Method(0, "A", "f"),))
# The last step of each is unsupported if the adapter lacks that ability.
_ASKING = {
    UNHOOKS: Case(_PLAIN, (Hook(0, 0), Unhook(1, 0))),
    REPLACES: Case(_PLAIN, (Hook(0, 0, does=Does.RETURNS_INSTEAD),)),
    CALLS_ORIGINAL: Case(_PLAIN, (Hook(0, 0), Call(1, 0, "A", route=Route.ORIGINAL))),
}


def run_generated(target: Target) -> Result:
    return _Search(target.prepared(Probes.NONE)).result()


class _Search:
    def __init__(self, target: Target) -> None:
        self._target, self._result = target, Result(GENERATED)
        self._run = Runner(target, self._result)
        self._seed, self._count = target.options["seed"], target.options["cases"]
        words = ("--scenario", GENERATED, f"--seed={self._seed}", f"--cases={self._count}")
        self._replay = target.replay("check", *words)
        self._shrunk: list[Trial] = []
        self._figures = dict.fromkeys(("cases_run", "steps", "hooks", "hooks_refused"), 0)

    def result(self) -> Result:
        result, figures = self._result, self._figures
        usual_seed, usual_count = (DECLARED[x].option.default for x in ("seed", "cases"))
        result.scope.is_narrowed = self._seed != usual_seed or self._count < usual_count
        try:
            for batch in self._batches():
                self._search(batch)
        except Stopped as stop:
            what = f"the {GENERATED} scenario" if stop.has_started else "starting the framework"
            result.add(Finding(stop.ending, GENERATED, what, self._replay, None, stop.has_started))
            if result.skip_reason is None or figures["cases_run"]:
                result.doubt(f"it stopped after {figures['cases_run']} of {self._count} cases")
        except ArthookError as error:
            if not (self._shrunk or result.findings):
                raise
            result.trouble = Outcome.DEVICE_LOST if isinstance(error, DeviceLost) else Outcome.ERROR
            result.doubt(f"the search was cut short: {error}")
        for trial in _simplest(self._shrunk):
            self._add(trial)
        if figures["cases_run"]:
            result.evidence.update(seed=self._seed, **figures)
        if figures["hooks_refused"] > MAX_SKIPPED_SHARE * figures["hooks"] and not result.findings:
            refused = f"{figures['hooks_refused']} of {figures['hooks']} hooks were refused"
            result.skip_reason = f"{refused}, too many for a pass"
        return result

    def _batches(self) -> Iterator[list[Case]]:
        cases = islice(cases_of(self._seed), self._count)
        while batch := list(islice(cases, BATCH)):
            self._run.compile([_PLAIN, *dict.fromkeys(each.family for each in batch)])
            self._run.target = self._target.within(TIMEOUT_S)
            if not self._figures["cases_run"]:
                self._ask_for_abilities()
            yield [fitted(each, self._run.abilities) for each in batch]

    def _ask_for_abilities(self) -> None:
        """One that crashes is taken to be there, so that the search meets that crash too."""
        self._run.abilities.update(_ASKING)
        trials = list(zip(_ASKING, self._run(list(_ASKING.values())), strict=True))
        self._run.abilities -= {name for name, x in trials if (UNSUPPORTED,) in x.traces}

    def _search(self, batch: Sequence[Case]) -> None:
        trials = self._explained(map(self._counted, self._run(batch)))
        passed = [case for case, trial in zip(batch, trials, strict=True) if not trial.fault]
        # A case that fails anyway hides a fault that needs many: it covers it, or ends the process.
        if 0 < len(passed) < len(batch):
            self._run.target = self._target.within(TIMEOUT_S)
            self._explained(self._run(passed))

    def _counted(self, trial: Trial) -> Trial:
        steps = list(zip(trial.case.steps, trial.traces, strict=False))
        hooks = [trace for step, trace in steps if isinstance(step, Hook)]
        counts = (1, len(steps), len(hooks), hooks.count((UNSUPPORTED,)))
        for name, count in zip(self._figures, counts, strict=True):
            self._figures[name] += count
        return trial

    def _explained(self, coming: Iterator[Trial]) -> list[Trial]:
        """All of the trials, once those that failed are explained."""
        trials: list[Trial] = []
        try:
            for trial in coming:
                trials += [trial]
        except Stopped:
            self._explain([each for each in trials if each.fault])
            raise
        self._explain([each for each in trials if each.fault])
        return trials

    def _explain(self, failures: list[Trial]) -> None:
        """The simplest goes first, and stands for the others that have all that it needs."""
        if not failures:
            return
        evidence = self._result.evidence
        evidence["cases_failed"] = int(evidence.get("cases_failed", 0)) + len(failures)
        self._run.target = self._target.within(TIMEOUT_S)
        not_alone: list[Trial] = []
        shorter, seen_once = self._sliced(failures)
        for trial in sorted(shorter, key=lambda x: len(traits_of(x.case))):
            if _is_explained(trial, self._shrunk):
                # All wrong traces are alike, so its traits may match by chance.
                is_new = all(x.ending.signature != trial.ending.signature for x in not_alone)
                if is_new and trial.case in seen_once and not self._failure_alone(trial.case):
                    not_alone.append(trial)
                continue
            if len(self._shrunk) == MAX_SHRUNK:
                self._result.doubt(f"more cases failed than the {MAX_SHRUNK} that were shrunk")
                break
            if again := self._failure_alone(trial.case):
                self._shrink(again)
            else:
                not_alone.append(trial)
        self._add_those_of_many_cases(not_alone)

    def _failure_alone(self, case: Case) -> Trial | None:
        self._run.target = self._target.within(TIMEOUT_S)
        # Among others, a GC may have come before any step.
        alone = (next(self._run([x])) for x in (case, with_gcs(case)))
        return next((each for each in alone if each.fault), None)

    def _sliced(self, failures: list[Trial]) -> tuple[list[Trial], set[Case]]:
        """The failures, cut short where they then fail again, and the cases that did not.

        A case with fewer traits is less easily taken for another fault's.
        """
        wrong = [each for each in failures if not each.is_fatal]
        slices = [fitted(sliced(each.case), self._run.abilities) for each in wrong]
        pairs = list(zip(wrong, self._run(slices) if slices else (), strict=True))
        shorter = [new if new.fault == old.fault else old for old, new in pairs]
        seen_once = {old.case for old, new in pairs if new.fault != old.fault}
        return shorter + [each for each in failures if each.is_fatal], seen_once

    def _shrink(self, trial: Trial) -> None:
        progress.say(f"shrinking a generated case that ended as {trial.ending.outcome}")
        shrinker = Shrinker(trial, self._run, self._run.abilities)
        try:
            shrinker.shrink()
        finally:
            self._shrunk.append(shrinker.best)

    def _add(self, trial: Trial) -> None:
        name = name_of(traits_of(trial.case))
        finding = Finding(trial.ending, name, f"a generated case with {name}", self._replay)
        if trial.case.hooks:
            self._run.target = self._target.within(TIMEOUT_S)
            self._result.add(attach_test(finding, trial, self._run, self._result))
        else:
            why = "a case fails with no hook in it, so the fault may be the runtime's or ours"
            self._result.doubt(f"{why}\n\n{finding.explain()}", trial.ending)

    def _add_those_of_many_cases(self, trials: Sequence[Trial]) -> None:
        """One for each signature. A crash that a shrunk case has too is that case's fault."""
        for trial in trials:
            told = [x.ending for x in self._result.findings if x.method == MANY_CASES]
            told += (each.ending for each in self._shrunk if each.is_fatal)
            if any(each.signature == trial.ending.signature for each in told):
                continue
            what = f"a generated case that follows {trial.earlier} others in its process"
            notes = ("it passes alone, so it could not be shrunk",)
            self._result.add(Finding(trial.ending, MANY_CASES, what, self._replay, notes=notes))


def _is_explained(trial: Trial, shrunk: Sequence[Trial]) -> bool:
    """It fails as one of those does, and has all that this one needs."""
    traits = traits_of(trial.case)
    return any(each.fault == trial.fault and traits_of(each.case) <= traits for each in shrunk)


def _simplest(trials: Sequence[Trial]) -> list[Trial]:
    kept: list[Trial] = []
    for trial in sorted(trials, key=lambda each: len(traits_of(each.case))):
        if not _is_explained(trial, kept):
            kept.append(trial)
    return kept
