"""Runs a user's own `main` against a build."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from pytest_arthook.agent.runner import absorb, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.programs import compile_program, java_class_name
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result

MAIN = "main"
DEFAULT_TIMEOUT_S = 120
MAX_TIMEOUT_S = 86400


class RunMain(Protocol):
    """The `run_main` fixture. It gives what the program printed."""

    def __call__(self, source: str | Path, *arguments: object, timeout: float = ...) -> str: ...


def run_main(
    target: Target, source: Path, arguments: Sequence[str], timeout_s: float = DEFAULT_TIMEOUT_S
) -> Result:
    """A main reports no progress, so one that is still running at the timeout has hung."""
    if not 0 < timeout_s <= MAX_TIMEOUT_S:
        raise UsageError(f"the timeout must be up to {MAX_TIMEOUT_S} seconds, not {timeout_s:g}")
    target = replace(target, build=target.build.without_adapter() if target.build else None)
    program = compile_program([source], against=target.build.classes if target.build else None)
    settings = {
        "main": java_class_name(source),
        "arguments": str(len(arguments)),
        "stall_ms": str(int(timeout_s * 1000)),
        **{f"argument.{index}": argument for index, argument in enumerate(arguments)},
    }
    execution = launch_agent(
        target, "arthook.stress.UserMain", settings, programs=[program], start_framework=False
    )
    result = Result(MAIN, output="".join(f"{line}\n" for line in execution.transcript.output))
    called_exit_0 = execution.transcript.status == 0 and not execution.transcript.last("end")
    if not called_exit_0 or execution.ending.outcome is not Outcome.INCONCLUSIVE:
        limit = ["--timeout", f"{timeout_s:g}"] if timeout_s != DEFAULT_TIMEOUT_S else []
        replay = target.replay("run", *limit, "--", str(source.absolute()), *arguments)
        # An exception may be the program's own mistake, so it reproduces nothing.
        provoked = execution.ending.outcome is not Outcome.THREW
        provocation = f"the main of {source.name}"
        result.add(Finding(execution.ending, MAIN, provocation, replay, provoked=provoked))
    result.evidence["lines_printed"] = len(execution.transcript.output)
    absorb(result, [execution])
    return result
