"""Faults on other threads, in a first hook, between two hooks and in a throw, and their absence."""

import pytest

from tests.support.frameworks import patched
from tests.support.unusual import FAULTS, SOUND, sound

LAB = ("--device=lab", "--json")
slow, long = pytest.mark.slow, pytest.mark.long
QUICK = [
    "a removal blinks in code that a worker runs before it, ever more often",
    "a thread of C's spoils an entry point for a moment",
    "what was thrown waits in a field that each call clears",
]
# The stage, the rival, and a method with a site in the window.
PATCHES = {
    "blocked-fastnative": ("call", "mid-gc", "call"),
    "worker-window": ("install", "gc", "Java_arthook_sample_Art_refresh"),
    "wx-flip": ("install", "call-other", "stub"),
    "lazy-init-race": ("install", "hook", "hook"),
    "stub-spill": ("call", "call", "victim"),
}


def places_in(windows):
    return {(x["stage"], x["rival"], site["method"]) for x in windows for site in x["sites"]}


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=() if x in QUICK else slow) for x in FAULTS]
)
def test_it_is_placed(project, name):
    fault = FAULTS[name]

    run = project.arthook("sweep", fault.aar, *LAB, *fault.words)

    assert (fault.stage, fault.rival, fault.place) in places_in(run.json["windows"]), run


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("lazy-init-race", ["--skip=libsample"]),
        pytest.param("wx-flip", [], marks=long),
        pytest.param("worker-window", [], marks=long),
    ],
)
def test_a_fault_of_installing_is_placed(project, name, more):
    stage, rival, _ = PATCHES[name]
    words = ("--victim=static", f"--stage={stage}", f"--rival={rival}", *more)

    run = project.arthook("sweep", patched(name), *LAB, *words)

    assert PATCHES[name] in places_in(run.json["windows"]), run


@slow
@pytest.mark.parametrize("run", range(10))
@pytest.mark.parametrize("name", PATCHES)
def test_check_places_it_every_time(project, name, run):
    scenario = "moving-gc" if "gc" in PATCHES[name][1] else "interleavings"

    run = project.arthook("check", patched(name), *LAB, f"--scenario={scenario}")

    assert PATCHES[name] in places_in(run.json["scenarios"][0]["windows"]), run


def test_work_that_a_step_leaves_to_a_worker_is_paused_and_not_blamed(project):
    words = ("--victim=static", "--stage=remove", "--rival=gc,mid-gc,call")

    run = project.arthook("sweep", sound("a worker finishes an unhook later"), *LAB, *words)

    assert run.status == 0, run
    assert all(each["evidence"]["native_sites_reached"] > 10 for each in run.json["results"])


@slow
@pytest.mark.parametrize("name", SOUND)
def test_an_odd_build_that_is_sound_passes(project, name):
    run = project.arthook("sweep", sound(name), *LAB, "--victim=static", "--rival=all")

    assert run.status == 0, run
