"""Runs many cases in one process, goes on past one that kills it, and has the model judge each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_arthook.agent.events import Event
from pytest_arthook.agent.runner import Execution, absorb, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.generated import generated_dex, steps_program
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.generated.cases import REPEATS, Case
from pytest_arthook.scenarios.generated.classes import Family
from pytest_arthook.scenarios.generated.model import Mismatch, judged
from pytest_arthook.scenarios.generated.orders import orders_for
from pytest_arthook.scenarios.generated.sources import family_source


@dataclass(frozen=True)
class Trial:
    """What came of one case."""

    # If it failed, it ends with the step that did.
    case: Case
    traces: tuple[tuple[str, ...], ...]
    ending: Ending
    # How many cases ran before it in its process.
    earlier: int = 0

    @property
    def is_fatal(self) -> bool:
        return self.ending.outcome in (Outcome.CRASHED, Outcome.HUNG)

    @property
    def fault(self) -> str | None:
        """Alike for what may be one fault. Which wrong trace a fault gives depends on the case."""
        if self.is_fatal:
            return self.ending.signature
        return "a wrong trace" if self.ending.outcome.is_fault else None


class Stopped(Exception):
    """A process ended outside its cases, or with no answer, so that no more can be run."""

    def __init__(self, ending: Ending, *, has_started: bool) -> None:
        super().__init__(ending.detail)
        self.ending, self.has_started = ending, has_started


class Runner:
    def __init__(self, target: Target, result: Result) -> None:
        self.target, self._result = target, result
        # Each process adds the adapter's promises.
        self.abilities: set[str] = set()
        # Each dex file, with the numbers of its families.
        self._compiled: list[tuple[Path, dict[Family, int]]] = []

    def compile(self, families: Collection[Family]) -> tuple[Path, dict[Family, int]]:
        for dex, numbers in self._compiled:
            if all(each in numbers for each in families):
                return dex, numbers
        numbers = {each: number for number, each in enumerate(dict.fromkeys(families))}
        texts = [(f"Family{n}.java", family_source(each, n)) for each, n in numbers.items()]
        self._compiled.append((generated_dex(texts), numbers))
        return self._compiled[-1]

    def __call__(self, cases: Sequence[Case]) -> Iterator[Trial]:
        """A trial for each. A new process is started only once its first trial is asked for."""
        dex, numbers = self.compile(dict.fromkeys(each.family for each in cases))
        while cases:
            orders, count = orders_for(cases, numbers)
            execution = launch_agent(
                self.target,
                "arthook.generated.Interpreter",
                {"orders": orders, "repeats": REPEATS},
                files=[dex],
                programs=[steps_program()],
            )
            absorb(self._result, [execution], with_guards=False)
            self.abilities |= {x.text("name") for x in execution.transcript.named("promise")}
            done = 0
            for trial in self._trials(cases[:count], execution):
                yield trial
                done += 1
            # The JIT, the GC or a thread of the framework can end it between cases or after all.
            died_in_case = done > len(execution.cases)
            if not done or not (died_in_case or execution.ending.outcome is Outcome.PASSED):
                has_started = execution.transcript.last("ready") is not None
                raise Stopped(execution.ending, has_started=has_started)
            cases = cases[done:]

    def _trials(self, cases: Sequence[Case], execution: Execution) -> Iterator[Trial]:
        steps: list[list[Event]] = []
        for event in execution.transcript.named("case", "step"):
            if event.name == "case":
                steps.append([])
            else:
                steps[-1].append(event)
        endings = [*execution.cases, execution.ending]
        for at, (case, events, ending) in enumerate(zip(cases, steps, endings, strict=False)):
            trial = self._judged(case, events, ending)
            if not (trial.fault or trial.ending.outcome is Outcome.PASSED):
                raise Stopped(trial.ending, has_started=True)
            yield replace(trial, earlier=at)

    def _judged(self, case: Case, events: Sequence[Event], ending: Ending) -> Trial:
        traces = tuple(tuple(each.text("trace").splitlines()) for each in events)
        promised, mismatch = judged(case, self.abilities, traces)
        if mismatch:
            ending = _ending_of(mismatch, events[mismatch.step])
        elif len(traces) >= promised < len(case.steps):
            ending = Ending(Outcome.PASSED)
        steps = case.steps[: min(promised, len(traces) + 1)]
        return Trial(replace(case, steps=steps), traces[: len(steps)], ending)


def _ending_of(mismatch: Mismatch, event: Event) -> Ending:
    def hooks_in(trace: Sequence[str]) -> set[str]:
        return {each.partition(" ")[0] for each in trace if each.startswith("hook")}

    if event.text("outcome"):
        return event.ending()
    if not mismatch.seen:
        return Ending(Outcome.WRONG_VALUE, "a second hook was accepted")
    pairs = zip([*mismatch.expected, "no more"], [*mismatch.seen, "no more"], strict=False)
    expected, seen = next(pair for pair in pairs if pair[0] != pair[1])
    is_missed = hooks_in([expected]) - hooks_in(mismatch.seen)
    outcome = Outcome.HOOK_MISSED if is_missed else Outcome.WRONG_VALUE
    return Ending(outcome, f'expected "{expected}", but saw "{seen}"')
