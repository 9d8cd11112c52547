"""A window shows the lines around it, and never those of another file or another version."""

import codecs
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_arthook.api.excerpts import UNCHECKED, Sources, require_readable_sources
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.native_sites import native_sites
from pytest_arthook.builds.samples import sample_aar
from pytest_arthook.builds.source_marks import java_sites_in
from pytest_arthook.builds.spec import parse_build
from pytest_arthook.core.errors import BuildError, UsageError
from pytest_arthook.core.options import completed
from pytest_arthook.core.resources import device_app
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.crashes.symbols import Symbols, build_id
from pytest_arthook.reports.formats import html
from pytest_arthook.reports.formats import json as json_format
from pytest_arthook.results.judge import judge
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.toolchain import maven
from tests.support.made_up import native_site, path_of, swept

BACKUP = device_app("sample", "repro", "Backup.java").read_text()
METHODS = device_app("sample", "common", "methods.c").read_text()
ABI = "x86_64"


@pytest.fixture(scope="module")
def build():
    return Build(parse_build("sample:repro", Path()), load_registry([]))


@pytest.fixture(scope="module")
def java_site(build):
    sites = java_sites_in(build.classes)
    return next(x for x in sites if x.file == "Backup.java" and x.target.endswith("Method.invoke"))


@pytest.fixture(scope="module")
def c_site(build):
    [library] = build.libraries(ABI)
    site = next(x for x in native_sites([library]).sites if x.method.endswith("Art_refresh"))
    stack = (Frame(library.name, pc=site.offset, build_id=build_id(library)),)
    [frame] = Symbols([library.parent]).resolve(Crash("native", frames=stack)).frames
    return replace(site, file=frame.file, line=frame.line)


@pytest.fixture
def named(build, tmp_path):
    """The sources of a build that has only these files at hand, in a folder that is named."""

    def sources(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Sources(build, [], ABI, completed({"sources": tmp_path}))

    return sources


def line_shown(excerpt):
    assert excerpt.warning is None
    return excerpt.texts[excerpt.line - excerpt.first_line]


def jar_of(path, text):
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("arthook/sample/Backup.java", text)
    return path


def test_a_sample_has_its_sources(build, java_site, c_site):
    sources = Sources(build, ["repro"], ABI, completed({}))

    assert ".invoke(" in line_shown(sources.at(java_site))
    assert line_shown(sources.at(c_site)) == METHODS.splitlines()[c_site.line - 1]


def test_with_none_at_hand_nothing_is_said(build, java_site):
    [window] = swept(path_of("A", sites=[java_site])).windows
    assert Sources(build, [sample_aar("repro")], ABI, completed({})).around(window) is None


def test_a_jar_that_is_named_or_beside_the_aar_or_on_maven(build, java_site, tmp_path, monkeypatch):
    def resolve(wanted):
        if wanted != maven.Coordinates("a", "hook", "1", "java-source"):
            raise BuildError("Maven cannot get it")
        return [jar]

    jar = jar_of(tmp_path / "hook-1-sources.jar", BACKUP)
    monkeypatch.setattr(maven, "resolve", resolve)
    published = [maven.Coordinates("a", name, "1") for name in ("no-sources", "hook")]

    for parts, given in [([], [jar]), ([tmp_path / "hook-1.aar"], []), (published, [])]:
        excerpt = Sources(build, parts, ABI, completed({"sources": given})).at(java_site)
        assert ".invoke(" in line_shown(excerpt)
        assert excerpt.file == f"{jar}!/arthook/sample/Backup.java"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + BACKUP.replace("\n", "\r\n").encode(),
        BACKUP.replace("\n", "\r").encode(),
        BACKUP.encode("utf-16"),
        BACKUP.replace(";", "; // caf\xe9 \f \x85", 1).encode("latin-1"),
        BACKUP.replace(";", "; // \u2028", 1).encode(),
    ],
    ids=["bom-and-crlf", "cr", "utf-16", "latin-1", "line-separator"],
)
def test_as_editors_save_it(named, java_site, saved):
    excerpt = named({"Backup.java": saved}).at(java_site)
    assert line_shown(excerpt) == BACKUP.splitlines()[java_site.line - 1]


def test_of_three_files_of_one_name_the_builds_is_shown(named, java_site):
    other_package = BACKUP.replace("arthook.sample", "other").replace(".invoke(", ".invoke( ")
    files = {
        "a/Backup.java": other_package,
        "b/Backup.java": f"\n{BACKUP}",
        "c/Backup.java": BACKUP,
    }

    assert named(files).at(java_site).file.endswith("c/Backup.java")


def test_of_two_that_fit_and_differ_neither_is_shown(named, java_site):
    files = {"a/Backup.java": BACKUP, "b/Backup.java": BACKUP.replace(".invoke(", ".invoke( ")}

    excerpt = named(files).at(java_site)

    assert not excerpt.texts
    assert all(name in excerpt.warning for name in files)


def test_the_path_that_the_compiler_had_tells_two_native_files_apart(named, c_site):
    sources = named({"old/methods.c": METHODS.replace("(", "( "), "common/methods.c": METHODS})
    site = replace(c_site, file="C:\\src\\common\\methods.c")

    assert sources.at(site).file.endswith("common/methods.c")


@pytest.mark.parametrize("edit", ["\n{}".format, lambda text: text.replace("\n\n", "\n", 1)])
def test_sources_whose_lines_have_moved_are_not_shown(named, java_site, c_site, edit):
    sources = named({"Backup.java": edit(BACKUP), "methods.c": edit(METHODS)})

    for site in (java_site, c_site):
        excerpt = sources.at(site)
        assert not excerpt.texts
        assert f"does not match the build around line {site.line}" in excerpt.heading


def test_lines_that_cannot_be_checked_say_so(named, c_site):
    excerpt = named({"methods.c": METHODS}).at(replace(c_site, class_name="libother.so"))
    assert excerpt.texts
    assert UNCHECKED in excerpt.heading


def test_named_sources_that_lack_the_file_say_so(named, java_site):
    [window] = swept(path_of("A", sites=[java_site])).windows
    heading = named({"Other.java": BACKUP}).around(window).heading
    assert heading == "no lines of Backup.java are shown: --sources lacks it"


def test_the_reports_have_the_lines_as_text(named, java_site):
    result = swept(path_of("AA", sites=[java_site, native_site(1)]))
    sources = named({"Backup.java": BACKUP.replace(".invoke(", ".invoke(/*<script>*/")})
    [found] = result.findings
    result.findings = [replace(found, excerpt=sources.around(found.window))]
    records = [Record(Subject("sweep", "lab"), result, judge(result))]

    page = html.render(records)
    [as_json] = json.loads(json_format.render(records))["results"][0]["findings"]

    assert "<script>" not in page
    assert f"&gt; {java_site.line} | " in page.partition("class=source")[2]
    marked = [each["line"] for each in as_json["source"]["lines"] if each["in_window"]]
    assert marked == [java_site.line]


@pytest.mark.parametrize(
    ("name", "words"),
    [("gone", "there are no sources at"), ("a.jar", "no whole jar"), ("a.tar.gz", "unpack")],
)
def test_bad_sources_are_refused_before_the_run(tmp_path, name, words):
    for each in ("a.jar", "a.tar.gz"):
        (tmp_path / each).write_text("no archive")

    with pytest.raises(UsageError, match=words):
        require_readable_sources(completed({"sources": tmp_path / name}))
