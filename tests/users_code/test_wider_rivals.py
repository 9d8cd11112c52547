"""A user's test is paused in generated code and on the framework's threads, and meets a held GC."""

import pytest

from tests.support.frameworks import patched
from tests.support.junit import EXAMPLE, JAVA, LAB, replayed
from tests.support.unusual import FAULTS

long = pytest.mark.long
OF_ANOTHER_CLASS = """
    public class Outer {
        static class Inner { static int own(int x) { return x; } }
        @org.junit.Test public void test() throws Exception {
            Hooking.hook(Inner.class, "own", () -> {});
            org.junit.Assert.assertEquals(2, Inner.own(1));
        }
    }
"""
CASES = [
    pytest.param("call-other", "a trampoline for Outer$Inner.own", id="generated"),
    pytest.param("mid-gc", "Backup.call", id="mid-gc"),
    pytest.param("gc", "Java_arthook_sample_Art_refresh", id="worker", marks=long),
]


def build_for(rival):
    if rival == "call-other":
        return FAULTS["every stub passes its hook through one slot"].aar
    return patched({"mid-gc": "blocked-fastnative", "gc": "worker-window"}[rival])


@pytest.mark.parametrize(("rival", "place"), CASES)
def test_it_is_placed_and_replayed(project, rival, place):
    words = (project.write("Outer.java", OF_ANOTHER_CLASS), JAVA / "Hooking.java", LAB, "--json")

    run = project.arthook("test", build_for(rival), *words, f"--rival={rival}")

    finding = run.json["results"][0]["findings"][0]
    assert finding["title"].startswith(place), run
    assert replayed(project, finding).status == 1


def test_the_sound_sample_survives_a_held_gc(project):
    run = project.arthook("test", "sample:rooted", EXAMPLE, LAB, "--rival=mid-gc", "--json")

    assert run.status == 0, run
    assert run.json["results"][0]["evidence"]["probes_overlapped"] > 0
