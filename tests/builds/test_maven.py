import shutil

import pytest

from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain import maven
from tests.support.frameworks import framework

POM = """<project><modelVersion>4.0.0</modelVersion><groupId>arthook.test</groupId>
<artifactId>hook</artifactId><version>{version}</version><packaging>aar</packaging>
<dependencies><dependency><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId>
<version>9.8</version></dependency></dependencies></project>"""


def test_an_aar_comes_with_its_dependencies(project):
    aar = framework("repro")
    version = aar.parent.name
    stem = f"repository/arthook/test/hook/{version}/hook-{version}"
    project.write(f"{stem}.pom", POM.format(version=version))
    shutil.copy(aar, project.path / f"{stem}.aar")
    project.env[maven.REPOSITORIES_SETTING] = (project.path / "repository").as_uri()
    project.write(
        "test_it.py",
        """
        def test_classes(build):
            names = (build.folder / "class-names.txt").read_text().split()
            assert {"arthook.sample.Hooks", "org.objectweb.asm.Type"} <= set(names)
            assert "x86_64" in build.abis
        """,
    )

    run = project.pytest("--device=lab", f"--build=arthook.test:hook:{version}")

    assert run.outcomes == {f"test_classes[hook-{version}]": "passed"}


def test_a_version_that_does_not_exist():
    with pytest.raises(BuildError, match=r"Maven cannot get \S+:0\.0\.1"):
        maven.download(maven.Coordinates("org.ow2.asm", "asm", "0.0.1", "jar"))


def test_a_range_stands_for_the_published_versions():
    assert maven.versions_in("org.ow2.asm:asm:9.6..9.8[mode=inline]") == [
        f"org.ow2.asm:asm:{version}[mode=inline]" for version in ("9.6", "9.7", "9.7.1", "9.8")
    ]
    assert maven.versions_in("../old.aar") == ["../old.aar"]
