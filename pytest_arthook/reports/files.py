"""Writes the reports that were asked for. None can be left looking greener than its run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.files import is_stream, require_replaceable
from pytest_arthook.core.options import REPORTS, AllOptions, paths_of
from pytest_arthook.results.record import Record, unfinished_record


class Format(Protocol):
    """What each module of `reports.formats` has."""

    # What a message calls such a file.
    TITLE: str
    # Finds what is near the start of every such file, so that no other is replaced.
    HEAD: re.Pattern[bytes]

    def render(self, records: Sequence[Record]) -> str: ...


@dataclass(frozen=True)
class ReportFile:
    # A module of `reports.formats`.
    format_name: str
    path: Path

    @property
    def format(self) -> Format:
        """Each is imported only when it is asked for, as its library is slow to load."""
        return cast(Format, import_module(f"{__package__}.formats.{self.format_name}"))


def asked_for(options: Mapping[str, Any]) -> list[ReportFile]:
    return [ReportFile(name, options[name]) for name in REPORTS if options[name]]


def begin_reports(files: Sequence[ReportFile], options: AllOptions) -> None:
    """Replaces the last run's, in case this one is killed, and finds a bad path at once."""
    inputs = [*paths_of(options["known"]), *paths_of(options["plugins"])]
    taken, usable, problems = {x.resolve(): "an input of this run" for x in inputs}, [], []
    # Not a pipe or a terminal, whose reader would get two reports.
    for file in (each for each in files if not is_stream(each.path)):
        try:
            _require_free(file, taken)
            usable.append(file)
            taken[file.path.resolve()] = "another report of this run"
        except UsageError as error:
            problems.append(str(error))
    problems += write_reports(usable, [unfinished_record("it is still running, or it was killed")])
    if problems:
        write_reports(usable, [unfinished_record("; ".join(problems))])
        raise UsageError("\n".join(problems))


def write_reports(files: Sequence[ReportFile], records: Sequence[Record]) -> list[str]:
    """What could not be written. The others are written all the same."""
    problems = []
    for file in files:
        try:
            file.path.parent.mkdir(parents=True, exist_ok=True)
            file.path.write_text(file.format.render(records), encoding="utf-8")
        except OSError as error:
            problems.append(f"cannot write {file.path}: {error.strerror}")
    return problems


def _require_free(file: ReportFile, taken: Mapping[Path, str]) -> None:
    if use := taken.get(file.path.resolve()):
        raise UsageError(f"{file.path} is {use}, so it is not replaced; name another file")
    require_replaceable(file.path, file.format.TITLE, file.format.HEAD.search)
