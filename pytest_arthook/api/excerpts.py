"""Gives each window the lines of source around it, from the sources that are named or at hand."""

import glob
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.samples import sample_layers
from pytest_arthook.builds.site import Site
from pytest_arthook.builds.source_files import SourceFile, by_name, parts_of
from pytest_arthook.builds.source_marks import (
    Mark,
    agrees,
    is_of_its_package,
    java_marks,
    java_sites_in,
)
from pytest_arthook.builds.spec import Part
from pytest_arthook.core.errors import ArthookError
from pytest_arthook.core.options import AllOptions, paths_of
from pytest_arthook.crashes.symbols import build_id, declarations
from pytest_arthook.results.excerpts import Excerpt
from pytest_arthook.results.result import Result
from pytest_arthook.results.windows import Window
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.toolchain import maven

LINES_AROUND = 4
UNCHECKED = "unchecked: the build says too little of this part to tell whether the file is its own"

_Index = dict[str, list[SourceFile]]


def require_readable_sources(options: AllOptions) -> None:
    """Before the run, which may take minutes to find a window."""
    by_name(paths_of(options["sources"]))


def add_excerpts(result: Result, rig: Rig, slot: Slot, build: Build) -> None:
    if not result.windows:
        return
    parts = next(each.parts for each in rig.settings.builds if each.id == build.id)
    abi = build.abi_for(slot.name, slot.info.abis)
    reached = [each.pause.site for each in result.path or ()]
    sources = Sources(build, parts, abi, rig.settings.options, reached)
    result.findings = [
        replace(each, excerpt=sources.around(each.window)) if each.window else each
        for each in result.findings
    ]


@dataclass
class Sources:
    build: Build
    parts: Sequence[Part]
    abi: str
    options: AllOptions
    # Of a user's tests, these are the only sites that are known here.
    reached: Sequence[Site] = ()
    _found: dict[Site, Excerpt | None] = field(default_factory=dict)

    def around(self, window: Window) -> Excerpt | None:
        """At its armed site, or else at the nearest one whose file is there."""
        sites = window.sites
        lead = sites.index(window.lead.site)
        nearest = sorted(enumerate(sites), key=lambda each: abs(each[0] - lead))
        placed = [site for _, site in nearest if site.file and site.line]
        for site in placed:
            if site not in self._found:
                self._found[site] = self.at(site)
            if excerpt := self._found[site]:
                marked = (x.line or 0 for x in sites if x.file == site.file)
                return replace(excerpt, marked=frozenset(marked))
        if placed and self.options["sources"]:
            return Excerpt(_name_of(placed[0]), placed[0].line or 0, warning="--sources lacks it")
        return None

    def at(self, site: Site) -> Excerpt | None:
        """None if there is no file of its name."""
        misfits: list[SourceFile] = []
        for index in self._indexes(site):
            texts = {file: file.lines() for file in index.get(_name_of(site), ())}
            texts = {x: y for x, y in texts.items() if site.is_native or is_of_its_package(site, y)}
            marks = self._marks(site) if texts else set()
            fits = {file: agrees(site, lines, marks) for file, lines in texts.items()}
            if fitting := _nearest_by_path(site, [x for x in texts if fits[x] is not False]):
                is_sure = fits[fitting[0]] or index is self._tests
                return _excerpt(site, {x: texts[x] for x in fitting}, is_sure)
            misfits += texts
        if not misfits:
            return None
        why = f"{misfits[0]} does not match the build around line {site.line}"
        return Excerpt(_name_of(site), site.line or 0, warning=why)

    def _indexes(self, site: Site) -> Iterator[_Index]:
        """Maven is asked last, and only for what a sources jar has."""
        if site.is_users:
            yield from (self._tests, self._named)
            return
        yield self._named
        yield from self._beside_the_build
        for part in () if site.is_native else self.parts:
            if isinstance(part, maven.Coordinates):
                yield _published(part)

    @cached_property
    def _named(self) -> _Index:
        return _readable(paths_of(self.options["sources"]))

    @cached_property
    def _tests(self) -> _Index:
        """This run has compiled them."""
        return _readable(paths_of(self.options["tests"]))

    @cached_property
    def _beside_the_build(self) -> list[_Index]:
        jars = [x.with_name(f"{x.stem}-sources.jar") for x in self.parts if isinstance(x, Path)]
        layers = (x for part in self.parts if isinstance(part, str) for x in sample_layers(part))
        # A sample's later layer replaces the files of an earlier one.
        of_samples = {name: files for each in layers for name, files in by_name([each]).items()}
        return [_readable(jars), of_samples]

    def _marks(self, site: Site) -> set[Mark]:
        if not site.is_native:
            return java_marks(site, self.reached if site.is_users else self._java_sites)
        libraries = self._copies_of(site.class_name)
        declared = (declarations(x, site.offset or 0, site.file or "") for x in libraries)
        return next(filter(None, declared), set())

    @cached_property
    def _java_sites(self) -> Sequence[Site]:
        with suppress(ArthookError):
            return java_sites_in(self.build.classes)
        return self.reached

    def _copies_of(self, library: str) -> Iterator[Path]:
        """The shipped one, and the unstripped ones."""
        for shipped in (x for x in self.build.libraries(self.abi) if x.name == library):
            yield shipped
            for folder in paths_of(self.options["symbols"]):
                named = folder.rglob(f"{glob.escape(library)}*")
                yield from (each for each in named if build_id(each) == build_id(shipped))


def _excerpt(site: Site, texts: Mapping[SourceFile, list[str]], is_sure: bool) -> Excerpt:
    """Of several files that fit, any will do if they have the same lines there."""
    line = site.line or 0
    first = max(1, line - LINES_AROUND)
    shown: dict[tuple[str, ...], SourceFile] = {}
    for file, lines in texts.items():
        shown.setdefault(tuple(lines[first - 1 : line + LINES_AROUND]), file)
    if len(shown) > 1:
        files = " or ".join(map(str, shown.values()))
        return Excerpt(_name_of(site), line, warning=f"it may be {files}, which differ there")
    around, file = shown.popitem()
    return Excerpt(str(file), line, first, around, warning=None if is_sure else UNCHECKED)


def _name_of(site: Site) -> str:
    return parts_of(site.file or "")[-1]


def _nearest_by_path(site: Site, files: Sequence[SourceFile]) -> list[SourceFile]:
    """Those whose path ends most like the one that the compiler was given."""

    def likeness(file: SourceFile) -> int:
        pairs = zip(parts_of(site.file or "")[::-1], parts_of(str(file))[::-1], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    most = max(map(likeness, files), default=0)
    return [each for each in files if likeness(each) == most]


def _readable(roots: Sequence[Path]) -> _Index:
    """A finding stands whatever has become of its sources."""
    found: _Index = {}
    for root in roots:
        with suppress(ArthookError, OSError):
            for name, files in by_name([root]).items():
                found.setdefault(name, []).extend(files)
    return found


@cache
def _published(wanted: maven.Coordinates) -> _Index:
    with suppress(ArthookError):
        return _readable(maven.resolve(replace(wanted, packaging="java-source"))[:1])
    return {}
