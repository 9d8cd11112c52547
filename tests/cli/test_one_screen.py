"""The commands and pytest print a fault briefly and once, and all of it when asked."""

from xml.etree import ElementTree

import pytest

from tests.support.frameworks import framework

pytestmark = pytest.mark.lab

# It divides by zero, 300 frames down.
RECURSES = {
    "start() {}": """start() { ping(150); }
    static void ping(int left) { pong(left); }
    static void pong(int left) { ping(left - left / left); }"""
}
TWO_TESTS = """
    import pytest

    @pytest.mark.moving_gc_stress
    def test_first(): pass

    @pytest.mark.moving_gc_stress(victim="instance")
    def test_second(): pass
"""
FRAME = "at arthook.sample.Backup.ping"


@pytest.fixture(scope="module")
def recurses():
    return framework("repro", Backup=RECURSES)


def test_a_command(project, recurses):
    words = ["check", recurses, "--device=lab", "--jobs=1", "--scenario=throws"]

    short = project.arthook(*words, "--scenario=callbacks").stdout
    whole = project.arthook(*words, "-v").stdout

    assert short.count("provoked by") == 1
    assert "the 2 frames above" in short
    assert len(short.splitlines()) < 40
    saved = next(project.path.glob("arthook-results/*/findings.txt")).read_text()
    assert min(whole.count(FRAME), saved.count(FRAME)) > 100


def test_pytest(project, recurses):
    project.write("test_it.py", TWO_TESTS)
    # Under CI, pytest prints each message whole in its summary too.
    project.env["CI"] = "true"
    words = ["--device=lab", f"--build={recurses}"]

    short = project.pytest(*words, "--junitxml=all.xml", "-n1")
    whole = project.pytest(*words, "-vv", "-k", "first")

    assert short.stdout.count("provoked by") == 1
    assert "the same fault as in test_it.py::test_first" in short.stdout
    assert len(short.stdout.splitlines()) < 70
    assert "FAILED test_it.py::test_first[lab-sample] - Backup.pong" in short.stdout
    failures = [each.text for each in ElementTree.parse(project.path / "all.xml").iter("failure")]
    texts = [*failures, *(each["text"] for each in short.results.values()), whole.stdout]
    assert [each.count(FRAME) > 100 for each in texts] == [True] * 5


def test_a_window_has_its_source(project):
    words = ["--device=lab", "--jobs=1", "--victim=static", "--stage=call", "--skip=libsample"]

    run = project.arthook("sweep", "sample:repro", *words, "--html=page.html")

    [marked] = [each for each in run.stdout.splitlines() if each.startswith("> ")]
    assert ".invoke(" in marked
    assert "class=source" in (project.path / "page.html").read_text()
