"""Tells which tests need a lab, so that `scripts/test --quick` can run all the others.

A test that is filed as needing none cannot get one: it fails, in any run, and is told why.
"""

import os
import shutil
from pathlib import Path

import pytest

from pytest_arthook.lab import host

TESTS = Path(__file__).parent
# Their tests need a lab unless they are marked `no_lab`. Any other needs one if it is marked `lab`.
LAB_FOLDERS = ("android", "campaign", "end_to_end", "lab", "phones", "sweep", "users_code")
LAB_FIXTURES = {"lab", "own_cache"}
MISFILED = "this test asked for a lab, so mark it with @pytest.mark.lab"
# What a command says when it finds no bwrap, which it looks for before any use of a lab.
NO_BWRAP = "sudo apt-get install bubblewrap"


def needs_a_lab(item):
    if item.get_closest_marker("no_lab"):
        return False
    is_in_folder = any(item.path.is_relative_to(TESTS / each) for each in LAB_FOLDERS)
    is_marked = any(map(item.get_closest_marker, ("lab", "art14")))
    return is_in_folder or is_marked or bool(LAB_FIXTURES & {*item.fixturenames})


def pytest_itemcollected(item):
    if needs_a_lab(item):
        item.add_marker("lab")


@pytest.fixture(scope="session")
def path_with_no_bwrap(tmp_path_factory):
    """Each folder of PATH that has it is replaced by links to its other programs."""

    def without_it(folder):
        links = tmp_path_factory.mktemp("bin")
        for program in Path(folder).iterdir():
            if program.name != "bwrap":
                (links / program.name).symlink_to(program)
        return str(links)

    folders = os.get_exec_path()
    return os.pathsep.join(without_it(x) if shutil.which("bwrap", path=x) else x for x in folders)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Around the whole test, so that a fixture of a wider scope cannot start one either."""
    with pytest.MonkeyPatch.context() as patch:
        if not needs_a_lab(item):
            patch.setattr(host, "require_runnable", lambda: pytest.fail(MISFILED))
        return (yield)


@pytest.fixture(autouse=True)
def _no_lab_for_its_commands(request):
    """A command that is refused a lab can look just like one that is refused as the test meant."""
    if needs_a_lab(request.node) or "project" not in request.fixturenames:
        yield
        return
    project = request.getfixturevalue("project")
    project.env["PATH"] = request.getfixturevalue("path_with_no_bwrap")
    yield
    said = (
        file.read_text(errors="replace")
        for stream in ("out", "err")
        for file in project.path.parent.glob(f"run-*.{stream}")
    )
    if any(NO_BWRAP in each for each in said):
        pytest.fail(MISFILED)
