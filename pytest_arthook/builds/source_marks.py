"""Tells whether a source file is the one that a build was compiled from, around one line.

A build holds no copy of its sources, but it knows names that stand on certain lines: what its Java
calls there, and what its native code declares. An edit that moves a line moves those near it too.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from pytest_arthook.builds.instrumenter import instrument, instrumenter_key, read_sites
from pytest_arthook.builds.site import Site
from pytest_arthook.core.cache import cached, digest

# A line's number, and a name that stands on it.
Mark = tuple[int, str]

LINES_ON_EACH_SIDE = 12
# Compilers call these where the source does not: to box, join, loop, switch, close or check.
_UNWRITTEN = re.compile(
    r"valueOf|\w+Value|append|toString|iterator|hasNext|next|hashCode|equals|ordinal|values|clone"
    r"|close|addSuppressed|getClass|requireNonNull|desiredAssertionStatus|.*[$<].*"
)
_PACKAGE = re.compile(r"(?m)^\s*package\s+([\w.\s`]+?)\s*(?:;|$)")


def java_sites_in(classes: Path) -> list[Site]:
    """`classes` is a jar in the cache, whose path stands for its contents."""

    def make(out: Path) -> None:
        instrument(classes, out / "probed.jar", out / "sites.tsv", ["sites"])
        (out / "probed.jar").unlink()

    folder = cached("java-sites", digest(str(classes), instrumenter_key()), make)
    return read_sites(folder / "sites.tsv")


def java_marks(site: Site, sites: Iterable[Site]) -> set[Mark]:
    """Of the calls in the same file as the site."""
    place = _package_of(site), site.file
    calls = (x for x in sites if x.kind == "call" and (_package_of(x), x.file) == place)
    # A bridge or an accessor has the line of its class, and a lambda's site names its interface.
    written = (x for x in calls if not _is_synthetic(x))
    named = ((x.line, x.target.rpartition(".")[2]) for x in written)
    return {
        (line, name)
        for line, name in named
        if line and name[:1].islower() and not _UNWRITTEN.fullmatch(name)
    }


def is_of_its_package(site: Site, lines: Sequence[str]) -> bool:
    declared = _PACKAGE.search(re.sub(r"(?s)/\*.*?\*/", "", "\n".join(lines)))
    return re.sub(r"[\s`]", "", declared[1] if declared else "") == _package_of(site)


def agrees(site: Site, lines: Sequence[str], marks: Collection[Mark]) -> bool | None:
    """By the nearest marked lines on each side of the site. None if one side has none."""
    if not site.line or site.line > len(lines):
        return False
    marked = sorted({line for line, _ in marks})
    before = [line for line in marked if line <= site.line][-LINES_ON_EACH_SIDE:]
    after = [line for line in marked if line >= site.line][:LINES_ON_EACH_SIDE]
    sides = [[mark for mark in marks if mark[0] in side] for side in (before, after)]
    fits = _all_stand if (site.file or "").endswith(".java") else _most_stand
    if not all(fits(side, lines) for side in sides):
        return False
    return all(sides) or None


def _all_stand(marks: Sequence[Mark], lines: Sequence[str]) -> bool:
    return len(_standing(marks, lines)) == len(marks)


def _most_stand(marks: Sequence[Mark], lines: Sequence[str]) -> bool:
    """Macros and Kotlin's properties make names that stand nowhere."""
    standing = _standing(marks, lines)
    if 2 * len({line for line, _ in standing}) < len({line for line, _ in marks}):
        return False
    # A name is often used again on the next line.
    return all(len(_standing(marks, lines, shift)) <= len(standing) for shift in (-2, -1, 1, 2))


def _standing(marks: Sequence[Mark], lines: Sequence[str], shift: int = 0) -> list[Mark]:
    return [
        (line, name)
        for line, name in marks
        if 0 < line + shift <= len(lines)
        and re.search(rf"\b{re.escape(name)}\b", lines[line + shift - 1])
    ]


def _package_of(site: Site) -> str:
    return site.class_name.rpartition(".")[0]


def _is_synthetic(site: Site) -> bool:
    is_bridge = site.target == f"{site.class_name}.{site.method}"
    return is_bridge or site.method.startswith("access$") or site.target.startswith("kotlin.")
