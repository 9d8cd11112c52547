"""`arthook cache`."""

from collections import Counter
from typing import Annotated

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.core import pruning
from pytest_arthook.core.cache import cache_root
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.judge import Answer


def command(
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove what was used longest ago, down to the limit.")
    ] = False,
    to: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Prune down to this, such as 2G or 0.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what the cache holds, or prune it. Do not prune it while a run uses it."""
    if to is not None and not prune:
        raise UsageError("--to needs --prune")
    limit = pruning.cache_limit()
    wanted = limit if to is None else pruning.size_in(to, "--to")
    removed = sum(each.size for each in pruning.prune(wanted, spared_for_s=0)) if prune else 0
    kinds = Counter[str]()
    for entry in pruning.entries():
        kinds[entry.path.parent.name] += entry.size
    lines = [f"{_megabytes(size):>10}  {kind}" for kind, size in kinds.most_common()]
    lines.append(f"{_megabytes(kinds.total())} of at most {_megabytes(limit)}, in {cache_root()}")
    lines += [f"removed {_megabytes(removed)}"] if prune else []
    content = {"folder": str(cache_root()), "bytes": kinds.total(), "limit": limit}
    finish(
        Answer.GOOD,
        {**content, "kinds": kinds, "removed": removed},
        "\n".join(lines),
        as_json=as_json,
    )


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MB"
