"""Downloads artifacts through `mvn`, so that the user's mirrors and credentials apply."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from pytest_arthook.core import progress, tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError

TIMEOUT_S = 900
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
EVALUATE = "org.apache.maven.plugins:maven-help-plugin:3.4.0:evaluate"
REPOSITORIES_SETTING = "ARTHOOK_MAVEN_REPOSITORIES"
_PART = r"[A-Za-z0-9_][A-Za-z0-9_.+-]*"
_COORDINATES = re.compile(rf"({_PART}):({_PART}):({_PART})(?:@(aar|jar))?")
_RANGE = re.compile(rf"({_PART}):({_PART}):({_PART}?)\.\.({_PART})?([@,[].*)?")


@dataclass(frozen=True)
class Coordinates:
    group: str
    artifact: str
    version: str
    packaging: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Coordinates | None":
        found = _COORDINATES.fullmatch(text)
        return cls(*found.groups()) if found else None

    def __str__(self) -> str:
        return f"{self.group}:{self.artifact}:{self.version}"


def download(wanted: Coordinates) -> list[Path]:
    """The artifact, then what it needs at run time. Each file's name starts with its group."""
    # A snapshot changes under one name, so Maven decides when to look again.
    fresh = os.urandom(8) if wanted.version.endswith("SNAPSHOT") else b""
    key = digest(str(wanted), wanted.packaging or "", fresh)
    folder = cached("maven", key, lambda draft: _download(wanted, draft))
    own = f"{wanted.group}.{wanted.artifact}-{wanted.version}"
    return sorted((folder / "files").iterdir(), key=lambda file: (file.stem != own, file.name))


def versions_in(source: str) -> list[str]:
    """Coordinates for each version in GROUP:ARTIFACT:FIRST..LAST; any other source as it is."""
    if (found := _RANGE.fullmatch(source.strip())) is None:
        return [source]
    group, artifact, first, last, rest = found.groups("")
    published = _published_versions(group, artifact)
    if missing := [each for each in (first, last) if each and each not in published]:
        known = ", ".join(published[-20:])
        raise BuildError(f"Maven has no version {missing[0]} of {artifact}; it has {known}")
    chosen = published[published.index(first) : published.index(last) + 1 if last else None]
    return [f"{group}:{artifact}:{version}{rest}" for version in chosen]


def _published_versions(group: str, artifact: str) -> list[str]:
    """Oldest first. To resolve a range, Maven saves each repository's list of them."""
    with tempfile.TemporaryDirectory() as scratch:
        _write_pom(Path(scratch, "pom.xml"), Coordinates(group, artifact, "[0,)"), "pom")
        asked = ("-Dexpression=settings.localRepository", "-DforceStdout", EVALUATE)
        said = tools.run([_mvn(), "-B", "-q", *asked], cwd=Path(scratch), timeout_s=TIMEOUT_S)
        # Only the lists are wanted, so it does not matter whether any version resolves.
        with suppress(tools.ToolFailed):
            words: list[str | Path] = [_mvn(), "-B", "-q", "-U", COPY_DEPENDENCIES]
            tools.run(words, cwd=Path(scratch), timeout_s=TIMEOUT_S)
    local = Path(
        re.sub(r"\x1b\[\d*m", "", said).strip().splitlines()[-1], *group.split("."), artifact
    )
    lists = (ElementTree.parse(file) for file in local.glob("maven-metadata-*.xml"))
    versions = {
        each.text or "" for one in lists for each in one.iterfind("versioning/versions/version")
    }
    return sorted(versions, key=_order_of)


def _order_of(version: str) -> tuple[list[int], bool, str]:
    """One with a qualifier, as 1.0-rc1, comes before the release."""
    numbers, _, qualifier = version.partition("-")
    return [int(each) for each in re.findall(r"\d+", numbers)], not qualifier, qualifier


def _mvn() -> Path:
    return tools.require("mvn", "Install Maven (Debian and Ubuntu: sudo apt-get install maven).")


def maven_jars(coordinates: str) -> list[Path]:
    group, artifact, version = coordinates.split(":")
    return download(Coordinates(group, artifact, version, "jar"))


def _download(wanted: Coordinates, folder: Path) -> None:
    mvn = _mvn()
    progress.say(f"downloading {wanted}")
    # Only the POM knows the packaging, and Maven has to be told it.
    for packaging in [wanted.packaging] if wanted.packaging else ["aar", "jar"]:
        _write_pom(folder / "pom.xml", wanted, packaging)
        try:
            options = ["-DincludeScope=runtime", "-Dmdep.prependGroupId", "-DoutputDirectory=files"]
            tools.run(
                [mvn, "-B", "-q", COPY_DEPENDENCIES, *options], cwd=folder, timeout_s=TIMEOUT_S
            )
            return
        except tools.ToolFailed as failure:
            said = _reason(failure.output)
            shutil.rmtree(folder / "files", ignore_errors=True)
    raise BuildError(
        f"Maven cannot get {wanted}: {said}\nIf it is published elsewhere, list that repository's "
        f"URL in {REPOSITORIES_SETTING} or in Maven's settings.xml."
    )


def _reason(output: str) -> str:
    found = re.search(
        r"Could not (?:find|transfer) artifact.*?(?= -> |$)|\S+ was not found in \S+", output, re.M
    )
    return (found[0] if found else output.strip().partition("\n")[0])[:400]


def _write_pom(path: Path, wanted: Coordinates, packaging: str) -> None:
    def add(parent: ElementTree.Element, names: Sequence[str], **texts: str) -> None:
        for name in names:
            parent = ElementTree.SubElement(parent, name)
        for name, text in texts.items():
            ElementTree.SubElement(parent, name).text = text

    project = ElementTree.Element("project")
    add(project, [], modelVersion="4.0.0", groupId="arthook", artifactId="download", version="1")
    ids = {"groupId": wanted.group, "artifactId": wanted.artifact, "version": wanted.version}
    add(project, ["dependencies", "dependency"], type=packaging, **ids)
    repositories = ElementTree.SubElement(project, "repositories")
    for number, url in enumerate(
        os.environ.get(REPOSITORIES_SETTING, "").replace(",", " ").split()
    ):
        add(repositories, ["repository"], id=f"arthook-{number}", url=url)
    ElementTree.ElementTree(project).write(path, encoding="utf-8")
