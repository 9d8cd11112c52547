"""Runs a user's own `main` against a build."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_arthook.builds.programs import compile_program, java_class_name
from pytest_arthook.stress.agent import run_agent
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.target import Target

DEFAULT_TIMEOUT_S = 120


@dataclass
class MainRun(Result):
    output: str = ""

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "output": self.output}


def run_main(
    target: Target, source: Path, arguments: Sequence[str], timeout_s: float = DEFAULT_TIMEOUT_S
) -> MainRun:
    """A main reports no progress, so one that is still running at the timeout has hung."""
    program = compile_program([source], against=target.build.classes if target.build else None)
    settings = {
        "main": java_class_name(source),
        "arguments": str(len(arguments)),
        "stall_ms": str(int(timeout_s * 1000)),
        **{f"argument.{index}": argument for index, argument in enumerate(arguments)},
    }
    run = run_agent(
        target, "arthook.stress.UserMain", settings, programs=[program], start_framework=False
    )
    result = MainRun("main", output="".join(f"{line}\n" for line in run.transcript.output))
    called_exit_0 = run.transcript.status == 0 and not run.transcript.last("end")
    if not called_exit_0 or run.ending.outcome is not Outcome.INCONCLUSIVE:
        replay = target.replay("run", "--", str(source.absolute()), *arguments)
        # An exception may be the program's own mistake, so it reproduces nothing.
        provoked = run.ending.outcome is not Outcome.THREW
        provocation = f"the main of {source.name}"
        result.add(Finding(run.ending, "main", provocation, replay, provoked=provoked))
    result.evidence["lines_printed"] = len(run.transcript.output)
    result.absorb([run])
    return result
