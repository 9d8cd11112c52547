"""The `arthook` command. Exit 0 is good, 1 a finding, 2 anything that kept it from an answer."""

import os
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

import typer

from pytest_arthook.cli.output import Finished, finish, print_json
from pytest_arthook.core.errors import ArthookError, host_error, host_errors
from pytest_arthook.core.signals import ended_like_ctrl_c
from pytest_arthook.core.text import printable
from pytest_arthook.results.judge import Answer

# Each is `command` in the module of its name. Only the one that is asked for is imported.
COMMANDS = (
    "check",
    "test",
    "compare",
    "bisect",
    "sweep",
    "hammer",
    "run",
    "symbols",
    "triage",
    "scoreboard",
    "jar",
    "devices",
    "doctor",
    "lab",
    "cache",
)
TYPER_INTERRUPTED = 130


def _application(first_word: str) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def arthook() -> None:
        """Regression tests for Android ART hook frameworks.

        Exit 0 is good, 1 a finding, 2 anything that kept it from an answer.
        """

    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        command = import_module(f"{__package__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    words = sys.argv[1:]
    if sys.stdout is None or sys.stderr is None:
        sys.exit(int(Answer.NO_ANSWER))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with ended_like_ctrl_c(), host_errors():
            if words == ["--version"]:
                finish(Answer.GOOD, {}, version("pytest-arthook"), as_json=False)
            _application(words[0] if words else "")(prog_name="arthook")
    except Finished:
        raise
    except SystemExit as leaving:
        if leaving.code:
            _give_up(_why_typer_left(leaving), words)
    except KeyboardInterrupt:
        _give_up("interrupted", words)
    except ArthookError as error:
        _give_up(str(error), words)
    except Exception as error:
        # Python's own status for this is 1, which would read as a finding.
        traceback.print_exc()
        _give_up(f"internal error: {error!r}", words)


def _why_typer_left(leaving: SystemExit) -> str:
    if isinstance(leaving.__context__, BrokenPipeError):
        return str(host_error(leaving.__context__))
    return "interrupted" if leaving.code == TYPER_INTERRUPTED else "bad arguments; see --help"


def _give_up(reason: str, words: list[str]) -> NoReturn:
    # Its output may be what cannot be written.
    with suppress(OSError):
        print(printable(f"arthook: {reason}"), file=sys.stderr)
        if "--json" in words:
            print_json({"error": reason})
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Else Python tries again as it exits, and gives a status of its own.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(int(Answer.NO_ANSWER))
