"""`arthook jar`."""

from pathlib import Path
from typing import Annotated

import typer

from pytest_arthook.builds.programs import agent_program
from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.core.files import require_replaceable
from pytest_arthook.results.judge import Answer
from pytest_arthook.toolchain.jars import read_jar, write_jar

_RACE = "arthook/Race"


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE")] = Path("arthook-race.jar"),
    as_json: options.AsJson = False,
) -> None:
    """Write the jar with arthook.Race, for tests that Gradle compiles and runs too."""
    file = file.expanduser()
    require_replaceable(file, "jar of arthook.Race", lambda head: _RACE.encode() in head[:64])
    classes = read_jar(agent_program().classes)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_jar(file, {name: data for name, data in classes.items() if name.startswith(_RACE)})
    finish(Answer.GOOD, {"file": str(file)}, f"wrote {file}", as_json=as_json)
