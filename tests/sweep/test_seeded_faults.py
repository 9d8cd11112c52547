"""Each rival finds its faults, in Java and in C, at the same place each time, and replays them."""

import shlex

import pytest

from tests.support.seeded import SEEDED

LAB = "--device=lab"
REPEATED = [
    "java-raw-receiver",
    "java-raw-result",
    "native-raw-jni",
    "ctor-window",
    "unhook-toctou",
]
ONE_FOR_EACH_RIVAL = [
    "a GC between a load and a store",
    "unhook-toctou",
    "an argument kept in a C global",
    "stubs handed out with no lock in C",
    "a frame that is spoilt for a while",
    "a spin lock held in Java",
]


def windows_in(project, name):
    run = project.arthook("sweep", SEEDED[name].aar, LAB, *SEEDED[name].words, "--json")
    assert run.status == 1, run
    return run.json["windows"]


@pytest.mark.parametrize(
    "name",
    [pytest.param(x, marks=() if x in ONE_FOR_EACH_RIVAL else pytest.mark.slow) for x in SEEDED],
)
def test_it_is_found_with_its_place_and_replayed(project, name):
    seeded, windows = SEEDED[name], windows_in(project, name)

    there = [x for x in windows if seeded.place in [site["method"] for site in x["sites"]]]

    assert there, [each["description"] for each in windows]
    assert (there[0]["rival"], there[0]["stage"]) == (seeded.rival, seeded.stage)
    replay = project.arthook(*shlex.split(there[0]["replay"])[1:], "--json")
    assert (replay.status, replay.json["results"][0]["evidence"]["probes_armed"]) == (1, 1), replay


@pytest.mark.slow
@pytest.mark.parametrize("name", REPEATED)
def test_ten_runs_give_the_same_sites(project, name):
    def sites():
        return frozenset(x["id"] for each in windows_in(project, name) for x in each["sites"])

    assert len({sites() for _ in range(10)}) == 1


@pytest.mark.slow
def test_a_window_of_constructors_alone_is_no_fix(project):
    run = project.arthook(
        "compare",
        "sample:repro",
        SEEDED["ctor-window"].aar,
        LAB,
        "--stage=call",
        "--skip=libsample",
    )

    assert (run.status, "of the constructor victim: still open" in run.stdout) == (1, True)


def test_compare_rules_on_another_rival(project):
    seeded = SEEDED["unhook-toctou"]

    run = project.arthook("compare", seeded.aar, "sample:rooted", LAB, *seeded.words, "--json")

    assert (run.json["verdict"], run.json["windows"][0]["rival"]) == ("fixed", "unhook"), run


def test_the_two_threads_stand_side_by_side(project):
    seeded = SEEDED["live before its listener is stored"]

    run = project.arthook("sweep", seeded.aar, LAB, *seeded.words, "--html=page.html")

    rows = [[x.strip() for x in line.split("|")] for line in run.stdout.splitlines() if "|" in line]
    left, right = (" ".join(filter(None, column)) for column in zip(*rows, strict=True))
    assert "hooks the static victim is paused at" in left
    assert right.startswith("the rival (call) calls the method threw: java.lang.NullPointer")
    assert "found a window for a second call" in run.stderr
    page = (project.path / "page.html").read_text()
    assert "<td></td><td>calls the method</td>" in page
    assert "<li>Hooked.dispatch: " in page


def test_the_marker(project):
    project.write(
        "test_it.py",
        """
        import pytest
        from pytest_arthook import interleave

        @interleave(rival="unhook", victim="instance")
        def test_unhook(): pass

        @pytest.mark.interleave(rival=["stack", "suspend"])
        def test_others(): pass
        """,
    )

    run = project.pytest(LAB, f"--build=b={SEEDED['unhook-toctou'].aar}")

    assert run.outcomes == {"test_unhook[lab-b]": "threw", "test_others[lab-b]": "passed"}, run
    assert run.results["test_others[lab-b]"]["evidence"]["probes_survived"] > 0
