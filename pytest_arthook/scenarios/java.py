"""Runs a Java scenario on the shipped, unprobed build, and goes on past a case that kills it."""

from collections.abc import Iterator, Mapping

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import Execution, Setting, absorb, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_classes, victim_names
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.programs import Program, compile_program, java_class_name
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result

# With more of its cases skipped than this, a scenario has not shown what its name says.
MAX_SKIPPED_SHARE = 0.25


def run_scenario(
    target: Target,
    scenario: Scenario,
    compiled: Program | None = None,
    own_settings: Mapping[str, Setting] | None = None,
) -> Result:
    """`compiled` holds the scenario's class already."""

    def start(on: Target, cases_done: int) -> Execution:
        victims = victim_classes(on.registry, victim_names(on.registry))
        settings = {**(own_settings or {}), "victims": victims, "cases_done": cases_done}
        java_class = java_class_name(scenario.source)
        return launch_agent(on, java_class, settings, programs=[program], users_classes=users)

    program = compiled or compile_program(
        [scenario.source], against=target.build.classes if target.build else None
    )
    users = [] if compiled else [program.classes]
    target = target.prepared(Probes.NONE, users).within(scenario.timeout_s)
    result = Result(scenario.name)
    replay = target.replay("check", "--scenario", scenario.name)
    cases: list[tuple[str, Ending]] = []
    while True:
        execution = start(target, len(cases))
        result.evidence.update(execution.evidence)
        # The moving-GC scenario reports a guard that is off; once is enough.
        absorb(result, [execution], with_guards=False)
        cases += _cases(execution)
        if not _has_cases_left(execution):
            break
    _add_cases(result, cases, replay)
    if not _died_in_case(execution):
        started = execution.transcript.last("ready") is not None
        provocation = f"the {scenario.name} scenario" if started else "starting the framework"
        finding = Finding(execution.ending, scenario.name, provocation, replay, provoked=started)
        if scenario.has_control and started:
            blame(result, [finding], target, lambda bare: start(bare, 0).ending)
        else:
            result.add(finding)
        if execution.ending.outcome.is_fault and not started:
            result.doubt("the scenario did not run, as the framework did not start")
    if execution.ending.outcome is Outcome.PASSED and not result.evidence:
        result.evidence["ran_to_its_end"] = 1
    return result


def _has_cases_left(execution: Execution) -> bool:
    if _died_in_case(execution):
        return execution.ending.outcome.is_fault
    last = execution.transcript.last("end")
    return bool(last and last.fields.get("resume"))


def _died_in_case(execution: Execution) -> bool:
    return len(execution.transcript.named("case")) > len(execution.cases)


def _cases(execution: Execution) -> Iterator[tuple[str, Ending]]:
    names = (event.text("name") for event in execution.transcript.named("case"))
    return zip(names, [*execution.cases, execution.ending], strict=False)


def _add_cases(result: Result, cases: list[tuple[str, Ending]], replay: str) -> None:
    skipped = []
    for name, ending in cases:
        if ending.outcome is Outcome.SKIPPED:
            skipped.append(f"{name}: {ending.detail}")
            result.scope.left_out.add(name)
        else:
            result.add(Finding(ending, name, f"the case {name!r} of {result.scenario}", replay))
    ran = len(cases) - len(skipped)
    if skipped and not ran:
        result.skip_reason = "; ".join(skipped)
    elif cases:
        result.notes += (f"skipped {reason}" for reason in skipped)
        result.evidence.update(cases_run=ran, cases_skipped=len(skipped))
        if len(skipped) > MAX_SKIPPED_SHARE * len(cases) and not result.findings:
            result.skip_reason = f"only {ran} of {len(cases)} cases could run, too few for a pass"
