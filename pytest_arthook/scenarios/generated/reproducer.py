"""Gives a finding the test of its shrunk case, once that test has been seen to fail."""

from dataclasses import replace
from pathlib import Path

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.junit_suite import compile_tests
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import ArthookError
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.generated.edits import in_copy
from pytest_arthook.scenarios.generated.printing import TEST_CLASS, printed_test
from pytest_arthook.scenarios.generated.runner import Runner, Trial

_FILE = f"{TEST_CLASS}.java"
_PASSES = "as a test, the case passes, so use the replay"
_NOT_TRIED = "the test was not tried, so use the replay"


def attach_test(finding: Finding, trial: Trial, run: Runner, result: Result) -> Finding:
    """The test is in the finding's notes, and in a file among the result's."""
    target, build = run.target, run.target.framework
    # A case's classes are never in the framework's class loader, where a test's own are.
    texts = [
        printed_test(case, run.abilities, trial.traces, build.adapter_class, build.options)
        for case in (trial.case, in_copy(1, trial.case))
    ]
    text, caveat = _chosen(target, texts)
    saved = Path(target.options["results"]).absolute() / f"generated-{digest(text)}" / _FILE
    try:
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(text, encoding="utf-8")
    except OSError as error:
        last = f"the test could not be saved: {error}"
    else:
        result.files.append(saved)
        last = f"run it: {target.replay('test', str(saved), '--rival', 'none')}"
    return replace(finding, notes=(text.rstrip(), caveat or last))


def _chosen(target: Target, texts: list[str]) -> tuple[str, str | None]:
    """The first that fails. If none is seen to, the first of all, and what to say of it."""
    for text in texts:
        try:
            ending = _ending_of(target, text)
        except ArthookError as error:
            ending = Ending(Outcome.ERROR, str(error))
        if ending.outcome.is_fault:
            return text, None
        if ending.outcome is not Outcome.PASSED:
            return texts[0], f"{_NOT_TRIED}: {ending.detail}"
    return texts[0], _PASSES


def _ending_of(target: Target, text: str) -> Ending:
    folder = cached("generated", digest(text), lambda out: (out / _FILE).write_text(text, "utf-8"))
    tests = compile_tests([folder / _FILE], target.framework)
    execution = launch_agent(
        target,
        "arthook.generated.PrintedTest",
        {"test": TEST_CLASS},
        programs=[*tests.needs, tests.dexed(target.framework, Probes.NONE)],
        start_framework=False,
    )
    return execution.ending
