"""The check that keeps a test which needs a lab out of `scripts/test --quick`."""

from tests.conftest import MISFILED
from tests.support.project import ROOT

TESTS = """
    import pytest

    from pytest_arthook.lab.image import image
    from pytest_arthook.lab.spec import LABS

    def test_misfiled_in_its_own_process():
        image(LABS["lab"])

    def test_misfiled_in_a_command(project):
        assert project.arthook("lab", "build").status == 2

    def test_that_needs_none(project):
        assert project.arthook("--version").status == 0

    @pytest.mark.lab
    def test_by_its_marker(): pass

    def test_by_its_fixture(lab): pass
"""


def test_a_misfiled_test_fails_and_the_others_are_told_apart(project):
    project.write("mine/test_it.py", TESTS)
    project.write("conftest.py", (ROOT / "conftest.py").read_text())
    project.write("mine/conftest.py", (ROOT / "tests/conftest.py").read_text())
    project.write("pytest.ini", f"[pytest]\npythonpath = '{ROOT}'\nmarkers = lab")
    project.env["COLUMNS"] = "300"

    run = project.start(
        project.python, "-m", "pytest", "-m", "not lab", "--tb=no", "--import-mode=importlib"
    ).wait()

    assert "1 failed, 2 passed, 2 deselected, 1 error" in run.stdout, run
    for name in ("in_its_own_process", "in_a_command"):
        assert f"test_misfiled_{name} - Failed: {MISFILED}" in run.stdout
