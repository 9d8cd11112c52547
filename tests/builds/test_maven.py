import secrets
import shutil
from pathlib import Path

import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.spec import parse_build
from pytest_arthook.core.errors import BuildError
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.toolchain import maven
from pytest_arthook.toolchain.jars import read_jar
from tests.support.archives import hollow_aar

POM = """<project><modelVersion>4.0.0</modelVersion><groupId>{group}</groupId>
<artifactId>hook</artifactId><version>1.0</version><packaging>aar</packaging>
<dependencies><dependency><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId>
<version>9.8</version></dependency></dependencies></project>"""
MAVEN_LOCAL = Path.home() / ".m2/repository"


@pytest.fixture
def group():
    """Its own, and taken out of Maven's local repository again."""
    name = f"arthook-test-{secrets.token_hex(4)}"
    yield name
    shutil.rmtree(MAVEN_LOCAL / name, ignore_errors=True)


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.setenv("ARTHOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(maven.REPOSITORIES_SETTING, (tmp_path / "a repository").as_uri())
    return tmp_path / "a repository"


def test_a_build_is_what_was_published_last_with_its_dependencies(group, listed):
    def built_after_publishing(repository, code):
        aar = hollow_aar(repository / group / "hook/1.0/hook-1.0.aar", code, **{"jni/x86/a.so": ""})
        aar.with_suffix(".pom").write_text(POM.format(group=group))
        build = Build(parse_build(f"{group}:hook:1.0", Path.cwd()), load_registry())
        classes = read_jar(build.classes)
        assert (build.id, build.abis) == ("hook-1.0", ("x86",))
        assert "org/objectweb/asm/Type.class" in classes
        return classes["arthook/sample/Hooks.class"]

    published = [(listed, b"first"), (listed, b"again"), (MAVEN_LOCAL, b"local")]

    assert [built_after_publishing(*each) for each in published] == [b"first", b"again", b"local"]


def test_a_version_that_does_not_exist():
    with pytest.raises(BuildError, match=r"Maven cannot get \S+:0\.0\.1"):
        maven.resolve(maven.Coordinates("org.ow2.asm", "asm", "0.0.1", "jar"))
