"""Runs a user's own `main` against a build, plain and then against any rivals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from pytest_arthook.agent.runner import absorb, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.programs import compile_program, java_class_name
from pytest_arthook.builds.users_program import UsersProgram
from pytest_arthook.core import clock
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import Grade, judge_alone
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.users_code.racing import race
from pytest_arthook.users_code.request import Request
from pytest_arthook.users_code.workload import UsersCode

MAIN = "main"
_RUNNER = "arthook.users.UserMain"


class RunMain(Protocol):
    """The `run_main` fixture. It gives what the program printed."""

    def __call__(self, source: str | Path, *arguments: object, timeout: float = ...) -> str: ...


def run_main(target: Target, source: Path, arguments: Sequence[str], request: Request) -> Result:
    """A main reports no progress, so one that is still running at the timeout has hung."""

    def replay(words: Sequence[str]) -> str:
        main = ("--", str(source.absolute()), *arguments)
        return target.replay("run", *request.limit_words, *words, *main)

    build = target.framework.without_adapter()
    request.fitted(target.framework)
    program, started = compile_program([source], against=build.classes), clock.now()
    settings = {
        "main": java_class_name(source),
        "arguments": str(len(arguments)),
        **{f"argument.{index}": argument for index, argument in enumerate(arguments)},
    }
    execution = launch_agent(
        replace(target, build=build),
        _RUNNER,
        {**settings, "stall_ms": str(int(request.timeout_s * 1000))},
        programs=[program],
        start_framework=False,
        users_classes=[program.classes, build.classes],
    )
    result = Result(MAIN, output="".join(f"{line}\n" for line in execution.transcript.output))
    title = f"the main of {source.name}"
    called_exit_0 = execution.transcript.status == 0 and not execution.transcript.last("end")
    if not called_exit_0 or execution.ending.outcome is not Outcome.INCONCLUSIVE:
        # An exception may be the program's own mistake, so it reproduces nothing.
        provoked = execution.ending.outcome is not Outcome.THREW
        result.add(Finding(execution.ending, MAIN, title, replay([]), provoked=provoked))
    result.evidence["lines_printed"] = len(execution.transcript.output)
    absorb(result, [execution])
    if not request.rivals or judge_alone(result).grade is not Grade.PASSED:
        return result
    users = UsersProgram(program.classes, is_main=True)
    code = UsersCode(title, users, _RUNNER, [settings], clock.now() - started, replay)
    return race(target, code, request, result)
