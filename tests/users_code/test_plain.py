"""With no rival, tests run as they do under Gradle."""

from xml.etree import ElementTree

import pytest

from tests.support.junit import JAVA, LAB, outcomes, replayed, results

NONE = "--rival=none"


def test_what_junit_has_and_every_way_to_die(project):
    words = (JAVA / "Features.java", LAB, NONE, "--json", "--junit=report.xml")

    run = project.arthook("test", "sample:rooted", *words)

    seen = outcomes(run)
    named = {name: outcome for name, outcome in seen.items() if "_" in name}
    assert (run.status, len(named)) == (1, 21), run
    assert named == {name: name.rpartition("_")[2] for name in named}
    assert {name: seen[name] for name in seen.keys() - named} == {
        "Numbers#isOne[1, <&>]": "passed",
        "Numbers#isOne[2, <&>]": "threw",
        "DyingList#initializationError": "crashed",
    }
    [failed] = results(run)["Usual#c_threw"]["findings"]
    assert "AssertionError: expected:<1> but was:<2>" in failed["summary"]
    assert failed["title"].startswith("Features$Usual.c_threw (Features.java:")
    assert "org.junit.runners" not in failed["text"]
    assert "not yet" in results(run)["Usual#f_skipped"]["detail"]
    cases = ElementTree.parse(project.path / "report.xml").iter("testcase")
    assert ("Features$Numbers", "isOne[2, <&>][lab-rooted]") in {
        (each.get("classname"), each.get("name")) for each in cases
    }

    [by_parameter] = results(run)["Numbers#isOne[2, <&>]"]["findings"]
    assert outcomes(replayed(project, by_parameter, "--json")) == {"Numbers#isOne[2, <&>]": "threw"}


def test_one_that_is_chosen_runs_after_those_that_its_order_declares(project):
    words = (JAVA / "Features.java", LAB, NONE, "--json")

    run = project.arthook("test", "sample:rooted", *words, "--only=b_passed")
    missing = project.arthook("test", "sample:rooted", *words, "--only=b_past")

    assert (run.status, outcomes(run)) == (0, {"Usual#b_passed": "passed"}), run
    assert missing.refused("no test is named 'b_past'"), missing


def test_what_the_lab_lacks_is_no_answer_for_that_test_alone(project):
    project.write(
        "Gap.java",
        """
        import org.junit.*;
        @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
        public class Gap {
            @Test public void a() {
                android.util.Log.e("Mine", "dlopen failed: library \\"libEGL.so\\" not found");
                Assert.fail();
            }
            @Test public void b() { Assert.fail(); }
            @Test public void c() throws Exception { Thread.sleep(60_000); }
            @Test public void d() {}
        }
        """,
    )

    run = project.arthook("test", "sample:rooted", "Gap.java", LAB, NONE, "--timeout=2", "--json")

    assert list(outcomes(run).values()) == ["error", "threw", "hung", "passed"], run


@pytest.mark.no_lab
@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["absent"], "there is no file or folder absent"),
        (["notes.txt"], "is no Java source file"),
        (["kotlin"], "is Kotlin; compile it"),
        (["empty"], "there is no JUnit 4 test in empty"),
        (["bad.jar"], "no whole zip"),
        (["Bad.java"], "Bad.java:1: error"),
        (["Bad.java", "--rival=none", "--rival=gc"], "cannot go with another"),
        (["Bad.java", "--rival=gx"], "there is no rival 'gx'"),
        (["Bad.java", "--site=test:1:1"], "--site goes with one --only"),
    ],
)
def test_bad_input(project, words, said):
    for name in ("notes.txt", "kotlin/A.kt", "empty/._A.java", "bad.jar", "Bad.java"):
        project.write(name, "class {")

    run = project.arthook("test", "sample:rooted", *words, LAB)

    assert run.refused(said), run
