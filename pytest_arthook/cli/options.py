"""Gives a command its options, from where they are declared."""

import inspect
from collections.abc import Callable
from types import GenericAlias
from typing import Annotated, Any

import typer

from pytest_arthook.cli.keywords import KEYWORDS
from pytest_arthook.core.options import DECLARED, Declared, Group, Options

BUILD_HELP = (
    "An AAR (more AARs, jars, dex files and APKs joined with ','), Maven coordinates, or "
    "sample:NAME."
)

BuildSource = Annotated[str, typer.Argument(metavar="BUILD", help=BUILD_HELP, show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", help="Print every finding whole, with nothing folded.")
]

_Command = Callable[..., None]

# For a command that runs none of the scenarios which make cases.
ALL_BUT_GENERATING = [each for each in Group if each is not Group.GENERATING]


def takes(
    *groups: Group, keywords_of: Callable[..., object] | None = None
) -> Callable[[_Command], _Command]:
    """Adds those groups, and the function's keywords that the command does not declare itself.

    The command's `**given` gets them, under the names that the API has.
    """
    added = {
        name: _for_typer(DECLARED[name])
        for name in Options.__annotations__
        if DECLARED[name].option.group in groups
    }
    for name, keyword in inspect.signature(keywords_of).parameters.items() if keywords_of else ():
        if name in DECLARED:
            added[name] = _for_typer(DECLARED[name])
        elif name in KEYWORDS:
            added[name] = KEYWORDS[name], keyword.default

    def add(command: _Command) -> _Command:
        *own, _ = inspect.signature(command).parameters.values()
        for name, (annotation, default) in added.items():
            own.append(own[-1].replace(name=name, annotation=annotation, default=default))
            command.__annotations__[name] = annotation
        vars(command)["__signature__"] = inspect.Signature(own)
        return command

    return add


def _for_typer(declared: Declared) -> tuple[object, object]:
    """Its annotation and its default. It also answers to the name that pytest has for it."""
    option = declared.option
    flags = [f"--{option.flag}", *([f"--arthook-{option.flag}"] if option.in_pytest else [])]
    kind: Any = GenericAlias(list, declared.kind) if declared.is_list else declared.kind
    shown = typer.Option(*flags, metavar=option.metavar, help=declared.help)
    return Annotated[kind | None, shown], option.default
