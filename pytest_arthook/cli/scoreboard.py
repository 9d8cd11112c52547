"""`arthook scoreboard`."""

from pathlib import Path
from typing import Annotated

import typer

from pytest_arthook.api.scores import read_scoreboard
from pytest_arthook.cli.output import finish
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.files import require_replaceable
from pytest_arthook.reports.templates import PAGE_HEAD
from pytest_arthook.results.judge import Answer


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="What `arthook check --json` printed.")
    ],
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write it as a page too.")
    ] = None,
) -> None:
    """Turn the results of several checks into one table, in Markdown."""
    board = read_scoreboard(files)
    if html is not None:
        require_replaceable(html, "HTML report", PAGE_HEAD.search)
        try:
            html.parent.mkdir(parents=True, exist_ok=True)
            html.write_text(board.html(), encoding="utf-8")
        except OSError as error:
            raise UsageError(f"cannot write {html}: {error.strerror}") from error
    finish(Answer.GOOD, {}, board.markdown().rstrip(), as_json=False)
