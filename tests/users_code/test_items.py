"""JUnit tests as pytest's items, and in the other commands."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework
from tests.support.junit import EXAMPLE, IN_JAVA, LAB, outcomes

TWO = """
    public class Two {
        @org.junit.Test public void good() {}
        @org.junit.Test public void bad() { org.junit.Assert.fail("as planned"); }
    }
"""
IN_AN_APP = """
    public class InAnApp {
        @org.junit.Test public void test() {
            org.junit.Assert.assertNotNull(
                androidx.test.InstrumentationRegistry.getTargetContext().getCacheDir());
        }
    }
"""


def test_selecting_and_reporting(project):
    project.write("java tests/Two.java", TWO)
    project.write("pytest.ini", "[pytest]\narthook_tests = java tests\n")
    words = (project.python, "-m", "pytest", "--build=sample:rooted", LAB, "--arthook-rival=none")

    whole = project.start(*words, "--junitxml=theirs.xml", "--arthook-junit=ours.xml").wait()
    failed = project.start(*words, "--lf").wait()
    chosen = project.start(*words, "-k", "Two and good", "-n2").wait()

    assert "1 failed, 1 passed" in whole.stdout, whole
    assert "1 failed, 1 deselected" in failed.stdout, failed
    assert (chosen.status, "1 passed" in chosen.stdout) == (0, True), chosen
    for report in ("theirs.xml", "ours.xml"):
        cases = ElementTree.parse(project.path / report).iter("testcase")
        failures = {(x.get("classname"), x.get("name")): x.find("failure") for x in cases}
        assert failures["Two", "good[lab-rooted]"] is None
        assert "as planned" in failures["Two", "bad[lab-rooted]"].text


@pytest.mark.long
def test_a_known_window_is_expected_until_it_vanishes(project):
    shutil.copytree(EXAMPLE, project.path / "java")
    known = "--arthook-known=known.json"

    written = project.arthook("test", "sample:repro", "java", LAB, IN_JAVA, known, "--update-known")
    run = project.pytest(
        "--arthook-tests=java", "--build=sample:repro", "--build=sample:rooted", LAB, known
    )

    [entry] = json.loads((project.path / "known.json").read_text())["findings"]
    assert (written.status, entry["method"]) == (0, "Backup.call"), written
    assert [each["status"] for each in run.results.values()] == ["xfailed", "failed"], run
    assert "known finding has vanished" in run.stdout


def test_bisect_by_a_test(project):
    gives_zero = {"current.before(receiver, arguments);": "if (true) return 0;"}
    builds = (f"a={framework('rooted')}", f"b={framework('rooted', Hooked=gives_zero)}")

    run = project.arthook("bisect", *builds, "--tests", EXAMPLE, "--rival=none", LAB, "--json")

    assert (run.status, run.json["changed_in"]) == (0, "b"), run
    assert run.json["appeared"] == ["org.example.HookTest#theHookAddsOne: plain"]


def test_in_an_app_a_test_has_its_context(project, peer):
    phone = peer.attach(PROFILES[33], "1A2B")
    project.write("InAnApp.java", IN_AN_APP)

    words = ("InAnApp.java", "--mode=app", "--rival=none", "--json")
    run = project.arthook("test", framework("rooted"), *words)

    assert (outcomes(run), phone.installed()) == ({"InAnApp#test": "passed"}, []), run
