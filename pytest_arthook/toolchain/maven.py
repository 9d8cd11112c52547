"""Downloads artifacts through `mvn`, so that the user's mirrors and credentials apply."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen
from xml.etree import ElementTree

from pytest_arthook.core import progress, tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError

TIMEOUT_S = 900
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"
EVALUATE = "org.apache.maven.plugins:maven-help-plugin:3.4.0:evaluate"
REPOSITORIES_SETTING = "ARTHOOK_MAVEN_REPOSITORIES"
FETCH_TIMEOUT_S = 30
NAME = r"[A-Za-z0-9_][A-Za-z0-9_.+-]*"
_COORDINATES = re.compile(rf"({NAME}):({NAME}):({NAME})(?:@(aar|jar))?")
# How the ids of the repositories in that setting begin.
_LISTED = "arthook-"
_LISTING = ("-Dmdep.outputFile=files.txt", "-DoutputEncoding=UTF-8")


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
    """For our own tools, whose releases never change: the artifact, then what it needs to run."""

    def copy(folder: Path) -> None:
        progress.say(f"downloading {wanted}")
        options = ("-Dmdep.prependGroupId", "-DoutputDirectory=files")
        _run_goal(wanted, folder, "copy-dependencies", *options)

    folder = cached("maven", digest(str(wanted), wanted.packaging or "", b""), copy)
    own = f"{wanted.group}.{wanted.artifact}-{wanted.version}"
    return sorted((folder / "files").iterdir(), key=lambda file: (file.stem != own, file.name))


def maven_jars(coordinates: str) -> list[Path]:
    group, artifact, version = coordinates.split(":")
    return download(Coordinates(group, artifact, version, "jar"))


def resolve(wanted: Coordinates) -> list[Path]:
    """For a build: its files in Maven's local repository, in the order of a class path.

    Maven is asked every time, as a version can be published again with other content.
    """
    progress.say(f"asking Maven for {wanted}")
    with tempfile.TemporaryDirectory() as scratch:

        def ask() -> list[Path]:
            _run_goal(wanted, Path(scratch), "build-classpath", "-U", *_LISTING)
            listed = Path(scratch, "files.txt").read_text(encoding="utf-8")
            return list(map(Path, listed.split(os.pathsep)))

        files = ask()
        # The first is in LOCAL/GROUP…/ARTIFACT/VERSION.
        local = files[0].parents[wanted.group.count(".") + 3]
        outdated = [each for each in files if _is_outdated_download(each, local)]
        for file in outdated:
            progress.say(f"{file.name} was published again, so it is downloaded again")
            for copy in (file, file.with_name(f"{file.stem}.pom")):
                copy.unlink(missing_ok=True)
        return ask() if outdated else files


def published_versions(group: str, artifact: str) -> set[str]:
    """To resolve a range, Maven saves each repository's list of them."""
    with tempfile.TemporaryDirectory() as scratch:
        _write_pom(Path(scratch, "pom.xml"), Coordinates(group, artifact, "[0,)"), "pom")
        asked = ("-Dexpression=settings.localRepository", "-DforceStdout", EVALUATE)
        said = _mvn(Path(scratch), *asked)
        # Only the lists are wanted, so it does not matter whether any version resolves.
        with suppress(tools.ToolFailed):
            _mvn(Path(scratch), "-U", f"{DEPENDENCY_PLUGIN}:copy-dependencies")
    local = Path(
        re.sub(r"\x1b\[\d*m", "", said).strip().splitlines()[-1], *group.split("."), artifact
    )
    lists = (ElementTree.parse(file) for file in local.glob("maven-metadata-*.xml"))
    versions = (each for one in lists for each in one.iterfind("versioning/versions/version"))
    return {each.text.strip() for each in versions if each.text}


def _is_outdated_download(file: Path, local: Path) -> bool:
    """Maven never looks at a release again, so those from the listed repositories are compared.

    Its note beside a file says where that came from. A newer file was published over the download.
    """
    note = file.with_name("_remote.repositories")
    if not note.exists() or file.stat().st_mtime > note.stat().st_mtime:
        return False
    origins = re.findall(rf"(?m)^{re.escape(file.name)}>(.*)=", note.read_text(encoding="latin-1"))
    if "" in origins or not any(each.startswith(_LISTED) for each in origins):
        return False
    path = file.as_posix().removeprefix(f"{local.as_posix()}/")
    for url in _repositories():
        with (
            suppress(OSError, ValueError, HTTPException),
            urlopen(f"{url.rstrip('/')}/{path}", timeout=FETCH_TIMEOUT_S) as published,
        ):
            return bool(published.read(file.stat().st_size + 1) != file.read_bytes())
    return False


def _repositories() -> list[str]:
    return os.environ.get(REPOSITORIES_SETTING, "").replace(",", " ").split()


def _mvn(folder: Path, *words: str) -> str:
    mvn = tools.require("mvn", "Install Maven (Debian and Ubuntu: sudo apt-get install maven).")
    # It runs for seconds, which the optimising JIT would only lengthen.
    env = {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.getenv('MAVEN_OPTS', '')}"}
    return tools.run([mvn, "-B", "-q", *words], cwd=folder, env=env, timeout_s=TIMEOUT_S)


def _run_goal(wanted: Coordinates, folder: Path, goal: str, *options: str) -> None:
    # Only the POM knows the packaging, and Maven has to be told it.
    for packaging in [wanted.packaging] if wanted.packaging else ["aar", "jar"]:
        _write_pom(folder / "pom.xml", wanted, packaging)
        try:
            _mvn(folder, f"{DEPENDENCY_PLUGIN}:{goal}", "-DincludeScope=runtime", *options)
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
    for number, url in enumerate(_repositories()):
        add(repositories, ["repository"], id=f"{_LISTED}{number}", url=url)
    ElementTree.ElementTree(project).write(path, encoding="utf-8")
