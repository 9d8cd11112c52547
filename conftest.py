"""Fixtures for the project's own tests. A lab that does not start is an error, never a skip."""

import os
from pathlib import Path

import pytest

from pytest_arthook.core.errors import BuildError
from pytest_arthook.lab.image import image
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain import maven
from tests.peer.server import running_peer
from tests.support.host import private_cache
from tests.support.project import Project


@pytest.fixture
def project(tmp_path):
    """A user's folder to run commands in. Whatever they leave running fails the test."""
    made = Project(tmp_path / "a project")
    yield made
    assert made.end_leftovers() == []


@pytest.fixture
def lab():
    with running_lab(LABS["lab"]) as device:
        yield device


@pytest.fixture(scope="session")
def own_cache(tmp_path_factory):
    """A cache that tests may damage."""
    return private_cache(tmp_path_factory.mktemp("own") / "cache", image(LABS["lab"]))


@pytest.fixture
def peer(project):
    """A scripted adb server, which the project's commands take for the host's."""
    with running_peer() as server:
        project.env["ADB_SERVER_SOCKET"] = server.address
        yield server


@pytest.fixture(scope="session")
def pine():
    return _pine_artifact("ARTHOOK_TEST_PINE", "top.canyie.pine:core:0.3.0")


@pytest.fixture(scope="session")
def pine_xposed():
    return _pine_artifact("ARTHOOK_TEST_PINE_XPOSED", "top.canyie.pine:xposed:0.2.0")


@pytest.fixture(scope="session")
def lsplant():
    if not (path := os.getenv("ARTHOOK_TEST_LSPLANT")):
        pytest.skip("set ARTHOOK_TEST_LSPLANT to an AAR of LSPlant with the Hooker of its tests")
    return Path(path).absolute()


def _pine_artifact(setting, coordinates):
    """Pine's licence keeps it out of this repository, and not every mirror of Maven has it."""
    if path := os.getenv(setting):
        return Path(path).absolute()
    try:
        return maven.download(maven.Coordinates.parse(coordinates))[0]
    except BuildError as error:
        if "not find artifact" not in str(error) and "was not found" not in str(error):
            raise
        pytest.skip(f"this Maven mirror has no {coordinates}; set {setting} to the AAR")
