"""The options for keywords that several functions have and pytest lacks. Defaults are theirs."""

from typing import Annotated

import typer

from pytest_arthook.api.holding import DEFAULT_HOLD_S
from pytest_arthook.results.rivals import Stage


def _names(flag: str, help: str) -> object:
    shown = typer.Option(flag, metavar="NAME", help=f"{help} Repeatable.")
    return Annotated[list[str] | None, shown]


def _switch(flag: str, help: str) -> object:
    return Annotated[bool, typer.Option(flag, help=help)]


def _count(help: str) -> object:
    return Annotated[int, typer.Option(help=help)]


KEYWORDS = {
    "victims": _names("--victim", "Only this victim."),
    "stages": _names("--stage", f"Only this stage: {', '.join(each.value for each in Stage)}."),
    "only": _names("--only", "Only this test, as Class#method, or this class or method."),
    "site": Annotated[
        str | None,
        typer.Option(metavar="STEP:ID:HIT@MARK", help="Arm only this probe, as a replay does."),
    ],
    "hold": _switch("--hold", "Keep the VM waiting at --site, and say how to attach a debugger."),
    "hold_for": Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=f"As --hold, which waits {DEFAULT_HOLD_S} s at most."),
    ],
    "exhaustive": _switch("--exhaustive", "Arm every site, even inside a window."),
    "calls": _count("Calls in a run of the hammer, shared among the threads."),
    "threads": _count("Calling threads in a run of the hammer."),
    "ballast": _switch(
        "--ballast/--no-ballast", "Whether garbage is laid below the victim, for mark-compact."
    ),
    "update_known": _switch("--update-known", "Write this run's findings to the --known file."),
}
