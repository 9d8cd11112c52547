"""Runs a Java scenario on the shipped, unprobed build, and goes on past a case that kills it."""

from collections.abc import Iterator, Mapping

from pytest_arthook.builds.programs import compile_program, java_class_name
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.stress.agent import AgentRun, Setting, run_agent
from pytest_arthook.stress.control import blame
from pytest_arthook.stress.endings import reported_ending
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import victim_classes, victim_names


def run_scenario(target: Target, scenario: Scenario) -> Result:
    def start(on: Target, cases_done: int) -> AgentRun:
        victims = victim_classes(on.hooks, victim_names(on.hooks))
        settings: Mapping[str, Setting] = {"victims": victims, "cases_done": cases_done}
        return run_agent(on, java_class_name(scenario.source), settings, programs=[program])

    program = compile_program(
        [scenario.source], against=target.build.classes if target.build else None
    )
    target = target.prepared(probed=False).within(scenario.timeout_s)
    result = Result(scenario.name)
    replay = target.replay("check", "--scenario", scenario.name)
    cases: list[tuple[str, Ending]] = []
    while True:
        run = start(target, len(cases))
        result.evidence.update(run.evidence)
        # The moving-GC scenario reports a guard that is off; once is enough.
        result.absorb([run], judge_log=False)
        cases += _cases(run)
        if not (_died_in_case(run) and run.ending.outcome.is_fault):
            break
    _add_cases(result, cases, replay)
    if not _died_in_case(run):
        started = run.transcript.last("ready") is not None
        provocation = f"the {scenario.name} scenario" if started else "starting the framework"
        finding = Finding(run.ending, scenario.name, provocation, replay, provoked=started)
        if scenario.has_control and started and run.ending.outcome.is_fault:
            blame(result, [finding], target, lambda bare: start(bare, 0).ending)
        else:
            result.add(finding)
    return result


def _died_in_case(run: AgentRun) -> bool:
    return len(run.transcript.named("case")) > len(run.transcript.named("case-end"))


def _cases(run: AgentRun) -> Iterator[tuple[str, Ending]]:
    endings = [reported_ending(event) for event in run.transcript.named("case-end")]
    for event, ending in zip(run.transcript.named("case"), [*endings, run.ending], strict=False):
        yield event["name"], ending


def _add_cases(result: Result, cases: list[tuple[str, Ending]], replay: str) -> None:
    skipped = []
    for name, ending in cases:
        if ending.outcome is Outcome.SKIPPED:
            skipped.append(f"{name}: {ending.detail}")
        else:
            result.add(Finding(ending, name, f"the case {name!r} of {result.scenario}", replay))
    if cases and len(skipped) == len(cases):
        result.skip_reason = "; ".join(skipped)
    elif cases:
        result.notes += (f"skipped {reason}" for reason in skipped)
        result.evidence.update(cases_run=len(cases) - len(skipped), cases_skipped=len(skipped))
