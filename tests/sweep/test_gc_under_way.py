"""A GC that has begun before a step, and a GC that ART could not run."""

import shlex

import pytest

from tests.lab.programs import labs
from tests.support.frameworks import patched
from tests.support.unusual import passes_a_class_between_critical_calls, refreshes_through_a_barrier

CALLS = ("--victim=static", "--stage=call", "--json")


def test_a_read_with_no_barrier_is_placed_and_replayed(project):
    run = project.arthook("sweep", patched("blocked-fastnative"), "--device=lab", *CALLS)

    window = run.json["windows"][0]
    assert (window["rival"], window["sites"][0]["target"]) == (
        "mid-gc",
        "arthook.sample.Art.refresh",
    )
    assert run.json["results"][0]["name"] == "moving-gc"
    assert project.arthook(*shlex.split(window["replay"])[1:]).status == 1


@pytest.mark.parametrize("lab", labs("lab", "lab:art14", "lab:art14-cc"))
def test_a_sound_build_overlaps_a_gc_or_waits_for_it(project, lab):
    words = (f"--device={lab}", "--victim=instance", "--rival=mid-gc", "--json")

    run = project.arthook("sweep", "sample:rooted", *words)

    evidence = run.json["results"][0]["evidence"]
    assert run.status == 0, run
    # It takes a guard as it installs a hook, which waits for the first GC and refuses the next.
    assert min(evidence["probes_overlapped"], evidence["probes_blocked"]) > 0


@pytest.mark.long
def test_a_fix_that_blocks_the_gc_and_uses_a_barrier_is_a_fix(project):
    pair = patched("repro-load-store"), refreshes_through_a_barrier()

    run = project.arthook("compare", *pair, "--device=lab", *CALLS)

    assert run.json["verdict"] == "fixed", run
    assert "a GC that is under way does no harm" in run.json["windows"][0]["reason"]


@pytest.mark.parametrize(
    ("between", "status"),
    [("if (type == 1) type++;", 0), ("if (type != 1) Thread.yield();", 1)],
    ids=["nothing", "a call on one path"],
)
def test_no_gc_falls_between_two_critical_native_calls(project, between, status):
    aar = passes_a_class_between_critical_calls(between)

    run = project.arthook("sweep", aar, "--device=lab", *CALLS, "--skip=libsample")

    assert run.status == status, run
