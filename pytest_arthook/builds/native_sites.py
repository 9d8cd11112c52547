"""The sites in a build's own libraries, and the table from which the agent sets breakpoints."""

import json
import re
import struct
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_arthook.builds.site import FIRST_NATIVE_ID, NATIVE, Site
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.crashes.model import Frame
from pytest_arthook.crashes.stack import bare_name
from pytest_arthook.toolchain import functions, instructions

# As in breakpoints.c.
_HAS_NEXT, _IS_SITE, _SETS_A_HANDLER, _FLAG_BITS = 1, 2, 4, 3
_SETTER_OF_HANDLERS = re.compile(
    r" (sigaction(64)?|(bsd_)?signal|sigset|pthread_sigmask|sigprocmask)$"
)
# Named as a library, so that it goes wherever a build's libraries go, into an APK too.
_TABLE = "libarthook-sites.so"


@dataclass(frozen=True)
class NativeSites:
    folder: Path

    @property
    def table(self) -> Path:
        return self.folder / _TABLE

    @property
    def layout(self) -> list[str]:
        """For the agent: each library with its number of entries in the table."""
        return [f"{count}:{name}" for name, count in self._listed["entries"].items() if count]

    @property
    def problems(self) -> dict[str, str]:
        """By library: why it has no sites."""
        return dict(self._listed["problems"])

    @cached_property
    def sites(self) -> list[Site]:
        names = {each[-1]: _plain_name(each[-1]) for each in self._listed["sites"]}
        marks = self._listed["marks"]
        return [
            Site(
                *(id, library, names[symbol], "", None, None, NATIVE, text, None),
                offset=offset,
                mark=marks[library],
                function=function,
                callee=callee,
            )
            for id, library, offset, function, callee, text, symbol in self._listed["sites"]
        ]

    @cached_property
    def _listed(self) -> dict[str, Any]:
        listed: dict[str, Any] = json.loads((self.folder / "sites.json").read_bytes())
        return listed


def native_sites(libraries: Sequence[Path]) -> NativeSites:
    key = digest(
        Path(functions.__file__),
        Path(instructions.__file__),
        Path(__file__),
        *(x for each in libraries for x in (each.name, each)),
    )
    return NativeSites(cached("native-sites", key, lambda out: _write(libraries, out)))


def _write(libraries: Sequence[Path], out: Path) -> None:
    table: list[int] = []
    sites, entries, problems = [], {}, {}
    for library in libraries:
        try:
            found = {each.offset: each for each in instructions.instructions_in(library)}
        except BuildError as error:
            found, problems[library.name] = {}, str(error)
        points = sorted({*found, *(each.following for each in found.values() if each.following)})
        entries[library.name] = len(points)
        starts = [0, *sorted({each.function for each in found.values()})]
        for offset in points:
            flags = 0
            if each := found.get(offset):
                flags = _IS_SITE | (_HAS_NEXT if each.following else 0)
                flags |= _SETS_A_HANDLER if _SETTER_OF_HANDLERS.search(each.text) else 0
                place = FIRST_NATIVE_ID + len(table), library.name, offset
                callee = each.target and starts[bisect_right(starts, each.target) - 1]
                sites.append((*place, each.function, callee, each.text, each.symbol))
            table.append(offset << _FLAG_BITS | flags)
    (out / _TABLE).write_bytes(struct.pack(f"<{len(table) + 1}I", *table, 0))
    # Any change to a library can move all its code.
    marks = {each.name: digest(each)[:8] for each in libraries}
    listed = {"sites": sites, "entries": entries, "problems": problems, "marks": marks}
    (out / "sites.json").write_text(json.dumps(listed), encoding="ascii")


def _plain_name(symbol: str | None) -> str:
    return bare_name(Frame("library", symbol)) if symbol else ""
