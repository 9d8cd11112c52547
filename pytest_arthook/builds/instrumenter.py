"""Puts a probe at each site of a build's Java, and lists the sites."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pytest_arthook.builds.site import Site
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.resources import device_app
from pytest_arthook.core.tools import ToolFailed
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.maven import maven_jars

ASM = "org.ow2.asm:asm-analysis:9.8"
INSTRUMENTER = device_app("instrumenter")


@cache
def instrumenter_key() -> str:
    return digest(INSTRUMENTER)


def instrument(
    classes: Path, probed: Path, table: Path, wanted: Sequence[str], first_id: int = 0
) -> None:
    """Instrumenter.java explains the words that `wanted` can have."""
    asm = maven_jars(ASM)
    tool = cached(
        "instrumenter",
        digest(ASM, INSTRUMENTER),
        lambda out: jvm.javac(INSTRUMENTER.glob("*.java"), out, asm),
    )
    try:
        jvm.java([tool, *asm], "Instrumenter", [classes, probed, table, str(first_id), *wanted])
    except ToolFailed as failure:
        said = failure.output.strip()[:500]
        raise BuildError(f"cannot put probes in it: {said}{jvm.remedy(said)}") from failure


def read_sites(table: Path, first_id: int = 0, *, is_users: bool = False) -> list[Site]:
    rows = [row.split("\t") for row in table.read_text(encoding="utf-8").split("\n")[:-1]]
    sites = [
        Site(
            id,
            owner,
            name,
            desc,
            file or None,
            int(line) or None,
            kind,
            target,
            var or None,
            bool(jni),
            mark=mark,
            is_users=is_users,
        )
        for id, ((owner, name, desc, file, line, kind, target, var, jni), mark) in enumerate(
            zip(rows, _marks(rows), strict=True), first_id
        )
    ]
    return _at_their_callers_lines(sites) if is_users else sites


def _at_their_callers_lines(sites: list[Site]) -> list[Site]:
    """For `count++` on another class's private field, javac makes a method with no true line."""
    lines: dict[str, set[int | None]] = {}
    for site in sites:
        if ".access$" in site.target:
            lines.setdefault(site.target, set()).add(site.line)
    only = {name: each.pop() for name, each in lines.items() if len(each) == 1}
    return [replace(x, line=only.get(f"{x.class_name}.{x.method}", x.line)) for x in sites]


def _marks(rows: list[list[str]]) -> Iterator[str]:
    """From a site's method, what it does, and which it is of how many alike. Lines play no part."""
    places = [(*row[:3], *row[5:7]) for row in rows]
    totals, seen = Counter(places), Counter[tuple[str, ...]]()
    for place in places:
        seen[place] += 1
        yield f"{zlib.crc32(repr((place, seen[place], totals[place])).encode()):08x}"
