"""Turns a range of Maven versions into the published ones, in Maven's own order."""

import re
from collections.abc import Iterable

from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.maven import NAME, maven_jars, published_versions

MAVEN_ARTIFACT = "org.apache.maven:maven-artifact:3.9.9"
_RANGE = re.compile(rf"({NAME}):({NAME}):({NAME}?)\.\.({NAME})?([@,[].*)?")


def versions_in(source: str) -> list[str]:
    """Coordinates for each version in GROUP:ARTIFACT:FIRST..LAST; any other source as it is."""
    if (found := _RANGE.fullmatch(source.strip())) is None:
        return [source]
    group, artifact, first, last, rest = found.groups("")
    published = oldest_first(published_versions(group, artifact))
    if missing := [each for each in (first, last) if each and each not in published]:
        known = ", ".join(published[-20:]) or "none"
        raise BuildError(f"Maven has no version {missing[0]} of {artifact}; it has {known}")
    chosen = published[published.index(first) : published.index(last) + 1 if last else None]
    if not chosen:
        raise BuildError(f"{first} is newer than {last}; write the range as {last}..{first}")
    return [f"{group}:{artifact}:{version}{rest}" for version in chosen]


def oldest_first(versions: Iterable[str]) -> list[str]:
    names = sorted(each for each in versions if re.fullmatch(NAME, each))
    sorter = device_app("versions", "SortVersions.java")
    # The JVM may print notes of its own before the answer.
    said = jvm.java(maven_jars(MAVEN_ARTIFACT), str(sorter), names)
    return [line for line in said.splitlines() if line in names]
