"""Downloads artifacts through `mvn`, so that the user's mirrors and credentials apply."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from pytest_arthook.core import progress, tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError

TIMEOUT_S = 900
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
REPOSITORIES_SETTING = "ARTHOOK_MAVEN_REPOSITORIES"
_PART = r"[A-Za-z0-9_][A-Za-z0-9_.+-]*"
_COORDINATES = re.compile(rf"({_PART}):({_PART}):({_PART})(?:@(aar|jar))?")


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


def maven_jars(coordinates: str) -> list[Path]:
    group, artifact, version = coordinates.split(":")
    return download(Coordinates(group, artifact, version, "jar"))


def _download(wanted: Coordinates, folder: Path) -> None:
    mvn = tools.require("mvn", "Install Maven (Debian and Ubuntu: sudo apt-get install maven).")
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
