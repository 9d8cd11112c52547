"""Finds a way in which a user's code runs with probes, and the pauses that it then needs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_arthook.agent.runner import Execution, Setting
from pytest_arthook.agent.target import Target
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.executor import DeviceExecutor
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Exemption, SurveyFailure, Trace
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Pause
from pytest_arthook.results.rivals import Rival
from pytest_arthook.users_code.launching import UsersLaunch
from pytest_arthook.users_code.request import Request
from pytest_arthook.users_code.workload import UsersCode

# Probes and pauses may make a test this much slower than it was plain, before it counts as hung.
MAX_SLOWDOWN = 20
MAX_THREADS_OF_A_KIND = 3


@dataclass(frozen=True)
class Survey:
    launch: UsersLaunch
    executor: DeviceExecutor
    exploration: Exploration
    wanted: list[Pause]

    @property
    def catalog(self) -> SiteCatalog:
        return self.executor.catalog

    @property
    def failure(self) -> Ending | None:
        """How it ended, if it did not pass with no rival."""
        ledger = self.exploration.ledger
        endings = [each.ending for each in ledger.of(SurveyFailure)]
        refusals = (each.reason for each in ledger.of(Exemption) if each.step is None)
        return next(iter([*endings, *(Ending(Outcome.SKIPPED, x) for x in refusals)]), None)

    @property
    def has_something_to_race(self) -> bool:
        has_race = any(each.line.action.rival is Rival.RACE for each in self.wanted)
        if has_race or self.catalog.scope.rivals == (Rival.RACE,):
            return has_race
        traces = self.exploration.ledger.of(Trace)
        reaches_build = any(not site.is_users for each in traces for site in each.sites)
        return reaches_build or bool(self.catalog.unprobed_classes)

    def reported(self, name: str) -> list[Any]:
        """The figures of this name, from every round."""
        events = (x for each in self.executor.executions for x in each.transcript.named("evidence"))
        return [each.fields["value"] for each in events if each.text("name") == name]


@dataclass(frozen=True)
class Surveyor:
    target: Target
    code: UsersCode
    request: Request
    # Every launch of every survey is added.
    executors: list[DeviceExecutor]

    @property
    def executions(self) -> list[Execution]:
        return [each for executor in self.executors for each in executor.executions]

    def best(self, *, repeats: bool) -> Survey:
        """Of the first way in which it passes and reaches the build; else of one that passes."""
        surveys = []
        for way in self.code.ways:
            surveys.append(survey := self._whole(way, repeats))
            if survey.failure is None and survey.has_something_to_race:
                return survey
            if survey.failure and survey.failure.outcome is Outcome.SKIPPED:
                break
        # In one process a later way may only have failed to repeat.
        return surveys[-1] if repeats else min(surveys, key=lambda each: each.failure is not None)

    def with_no_probes(self, survey: Survey) -> Survey:
        return self._run(survey.launch, survey.exploration.scope, has_probes=False)

    def _whole(self, way: Mapping[str, Setting], repeats: bool) -> Survey:
        """Only a run shows which threads and races it has, so with any it is surveyed again."""
        stall_s = max(self.target.stall_s, MAX_SLOWDOWN * self.code.plain_s)
        settings = {**way, "stall_ms": int(stall_s * 1000)}
        launch = UsersLaunch(self.code.program, settings, repeats)
        first = self._run(launch, self._scope(repeats))
        entries = threads_to_pause(first.reported("thread_entry"))
        races = max(first.reported("races"), default=0)
        if first.failure or not (entries or races):
            return first
        launch = replace(launch, settings={**settings, "thread_entries": entries})
        return self._run(launch, self._scope(repeats, entries, races))

    def _scope(self, repeats: bool, entries: Sequence[str] = (), races: int = 0) -> SweepScope:
        workload = self.code.workload(repeats=repeats, threads=len(entries), races=races)
        asked = self.request
        # Here `call` already calls another method.
        alike = [Rival.CALL_OTHER] if Rival.CALL in asked.rivals else []
        rivals: list[Rival] = [each for each in asked.rivals if each not in (Rival.RACE, *alike)]
        rivals += [Rival.RACE] if self.code.program.has_races or not rivals else []
        return SweepScope(
            (workload,), rivals=tuple(rivals), skip=asked.skip, exhaustive=asked.exhaustive
        )

    def _run(self, launch: UsersLaunch, scope: SweepScope, *, has_probes: bool = True) -> Survey:
        catalog, exploration = SiteCatalog(self.target, scope, launch), Exploration(scope)
        self.executors.append(executor := DeviceExecutor(self.target, catalog, has_probes))
        sites = [each for each in catalog.java_sites if not each.is_users]
        return Survey(launch, executor, exploration, exploration.survey(executor, sites))


def threads_to_pause(entries: Sequence[str]) -> list[str]:
    """From those of every round, which ThreadFollower.java explains.

    Threads that enter at one site are told apart by their ages, where those come again.
    """
    ages: dict[int, list[int]] = {}
    for entry, rounds in Counter(entries).items():
        site, age = map(int, entry.split(":"))
        ages.setdefault(site, []).extend([age] if rounds > 1 else [])
    chosen = ((site, sorted(ages[site])[:MAX_THREADS_OF_A_KIND] or [0]) for site in sorted(ages))
    return [f"{site}:{age}" for site, each in chosen for age in each]
